#pragma once

#include "analysis/analyzer.h"
#include "cli/lsp/disk_watch.h"
#include "cli/lsp/documents.h"
#include "frontend/ide/language.h"

#include <llvm/ADT/DenseMap.h>

#include <map>
#include <set>

namespace bsm::lsp {

inline constexpr std::string_view kMissingText = "missing-text";

/// A game or mod that the editor has opened. After an edit, each stage is redone only once it is asked for.
class OpenProject {
public:
  OpenProject(const ProjectOptions& options, const Documents& documents)
      : root(options.path), documents_(documents), workspace_(options) {}

  /// Nothing goes back to the disk's text.
  void setText(const std::string& path, std::optional<std::string> text);
  void changedOnDisk(const std::string& path);
  /// Takes note of what has changed among the files and folders that it read, and says whether anything has.
  bool lookAtDisk(llvm::function_ref<bool(const std::string&)> isWatched);

  /// Checks what has changed. False if the project cannot be loaded, and then nothing below may be used.
  bool refresh();
  /// None if the project cannot be loaded, or does not read that file.
  FileId findFile(const std::string& path) { return refresh() ? workspace_.findFile(path) : FileId(); }

  const Workspace& workspace() const { return workspace_; }
  ide::Language& language() { return *language_; }
  const Analyzer& analysis();
  /// Whether analysis is yet to be done, and would hold typing up.
  bool owesSlowAnalysis() const;
  /// The errors, then the warnings of the last analysis, which follow their text through later edits.
  Diagnostics diagnostics() const;
  /// Differs whenever the file's text or document may, and between projects.
  uint64_t versionOf(FileId file) const { return std::max(versions_.lookup(file), layoutVersion_); }

  const std::string root;
  /// Why the last refresh failed.
  std::string failure;

private:
  bool covers(const std::string& path) const;
  bool takeUnseenDocuments();
  void check();
  bool mayRead(const std::string& path) const;
  void noteChange(const std::string& path);
  void moveWarnings();
  static uint64_t newVersion();

  const Documents& documents_;
  Workspace workspace_;
  std::unique_ptr<ide::Language> language_;
  /// The folders of its game and mods, when it last loaded.
  std::vector<std::string> roots_{root};
  /// The files whose unsaved text the workspace has.
  std::set<std::string> overlaid_;
  std::vector<std::string> inputs_;
  DiskWatch disk_;
  Analyzer analyzer_;
  Diagnostics errors_;
  Diagnostics warnings_;
  /// For each file that has changed since the last check, its text as `warnings_` know it.
  std::map<FileId, std::string> earlierTexts_;
  llvm::DenseMap<FileId, uint64_t> versions_;
  /// Of the last change to a folder, or to a file that was not loaded.
  uint64_t layoutVersion_ = newVersion();
  bool checked_ = false;
  bool analyzed_ = false;
};

} // namespace bsm::lsp
