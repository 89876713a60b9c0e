#include "analysis/mistakes/statements.h"

namespace bsm::games {
namespace {

void checkPath(const Statement& statement, Report& report) {
  const llvm::StringRef path = statement.value;
  if (statement.known && statement.known->values.are == Values::Are::Files && report.knowsAllNames() &&
      !statement.valueUnresolved && path.contains('.') && path.find_first_of("[:") == llvm::StringRef::npos &&
      !statement.known->values.isException(path) && !report.mod.project.hasFile(path))
    report.addFor(path, statement.valueRange(), "there is no file {}", path);
}

const DiagnosticKind kMissingFileKind{
    "missing-file", Severity::Warning, "A path leads to no file.",
    R"(Neither the mod nor what is loaded beneath it has the file, in any letter case. Only keys whose paths are all
there in the game itself are checked.

Needs: the game.)"};

} // namespace

const Mistake mistake::kMissingFile{&kMissingFileKind, checkPath};

} // namespace bsm::games
