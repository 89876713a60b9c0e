#pragma once

#include "frontend/games/mod.h"

namespace bsm::games {

/// A scripted trigger or effect with the arguments that some call in a file leads to.
struct Expansion {
  DefinitionId callee;
  std::vector<Argument> arguments;
  /// For each argument, the word in that file that it comes from.
  std::vector<SourceRange> origins;

  /// Where the author wrote the argument that `written`, a word of the callee, holds. None if it holds none.
  SourceRange originOf(llvm::StringRef written) const;
};

/// Visits each statement of a file, with no expansion. Then, for each set of arguments that its calls lead
/// to, it visits the callee's statements again. It stops expanding once that is many times the file's size,
/// and then gives false.
bool forEachStatementAndCall(const Mod& mod, const ProjectFile& file,
                             llvm::function_ref<void(const Statement&, const Expansion*)> visit);

/// Whether the key or the value is written with a `$PARAMETER$`.
bool usesParameter(const Entry& entry);

/// Visits the name of each `$NAME$` or `$NAME|default$` in a word, and says if it has a default.
void forEachParameter(llvm::StringRef written, llvm::function_ref<void(llvm::StringRef, bool)> visit);

} // namespace bsm::games
