#pragma once

#include "analysis/analyzer.h"
#include "frontend/content.h"

#include <map>

namespace bsm::lsp {

/// A game or mod that the editor has opened. After an edit, each stage is redone only once it is asked for.
class OpenProject {
public:
  explicit OpenProject(const ProjectOptions& options) : root(options.path), workspace_(options) {}

  /// Nothing goes back to the disk's text.
  void setText(const std::string& path, std::optional<std::string> text);
  void changedOnDisk(const std::string& path);

  /// Checks what has changed. False if the project cannot be loaded, and then nothing below may be used.
  bool refresh();
  /// None if the project cannot be loaded, or does not read that file.
  FileId findFile(const std::string& path) { return refresh() ? workspace_.findFile(path) : FileId(); }

  const Workspace& workspace() const { return workspace_; }
  const CheckContext& context() const { return workspace_.context(); }
  Content contentOf(FileId file) const;
  const Analyzer& analysis();
  /// Whether analysis is yet to be done, and would hold typing up.
  bool owesSlowAnalysis() const;
  /// The errors, then the warnings of the last analysis, which follow their text through later edits.
  Diagnostics diagnostics() const;
  /// With the file's constants, and with its occurrences in order of place.
  const Inspection& inspect(FileId file);

  const std::string root;
  /// Why the last refresh failed.
  std::string failure;

private:
  bool mayRead(const std::string& path) const;
  void noteChange(const std::string& path);
  void moveWarnings();

  Workspace workspace_;
  Analyzer analyzer_;
  Diagnostics errors_;
  Diagnostics warnings_;
  /// For each file that has changed since the last check, its text as `warnings_` know it.
  std::map<FileId, std::string> earlierTexts_;
  std::map<FileId, Inspection> inspections_;
  bool checked_ = false;
  bool analyzed_ = false;
};

} // namespace bsm::lsp
