#pragma once

#include "frontend/project/options.h"
#include "frontend/rules/program.h"
#include "frontend/source/sources.h"
#include "frontend/symbols.h"
#include "support/model/mod_set.h"

namespace bsm {

struct CheckContext;
struct Project;
namespace games {
struct Mod;
} // namespace games

/// The front end: loads a project, checks it, and after an edit checks again only what the edit can change.
/// The command line and the language server both drive this.
class Workspace {
public:
  explicit Workspace(ProjectOptions options);
  ~Workspace();

  /// Unsaved text that stands in place of a file, which need not exist. Nothing goes back to the disk's text.
  void setOverlay(const std::string& path, std::optional<std::string> text);
  /// The file was written, created or removed.
  void fileChanged(const std::string& path);

  /// Brings all that follows up to date. Throws Failure if there is no project, or a file cannot be read.
  void check();

  const Project& project() const;
  const Sources& sources() const;
  const Program& program() const;
  /// Null for a game built on bsm.
  const games::Mod* mod() const;
  const LintSettings& lintSettings() const;
  /// The errors. Warnings come from analysis.
  const Diagnostics& diagnostics() const;

  /// Nothing if there are errors or it is a mod of an existing game.
  std::optional<CompleteProgram> completeProgram() const;
  ContentDigests contentDigests() const;
  /// Every file that was read and every folder that was listed, for a depfile.
  std::vector<std::string> inputs() const;

  // For editors and other tools; all hold from one check() until the next edit.

  /// None if the project does not load that file.
  FileId findFile(const std::string& path) const;

  // These throw Failure for a mod of an existing game.

  /// The names and blocks in a file. It takes about as long as checking the file does.
  Inspection inspect(FileId file);
  /// The project, its syntax trees, definitions and model; see frontend/language/context.h.
  const CheckContext& context() const;

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace bsm
