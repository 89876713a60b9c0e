#include "analysis/mistakes/statements.h"

namespace bsm::games {
namespace {

void checkPath(const Statement& statement, Report& report) {
  const llvm::StringRef path = statement.value;
  const size_t slash = path.find_first_of("/\\");
  const llvm::StringRef extension = path.rsplit('.').second;
  if (slash == llvm::StringRef::npos || slash == 0 || !report.knowsAllNames() || statement.valueUnresolved ||
      extension.size() < 3 || !llvm::all_of(extension, llvm::isAlpha) ||
      path.find_first_of("[:") != llvm::StringRef::npos)
    return;
  // The game's own scripts show which keys hold paths that its files bear out.
  if (statement.known && statement.known->values.are == Values::Are::Files &&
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
