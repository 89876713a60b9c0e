#pragma once

// What a resolved statement asks of its scope, and which names it gives and uses.

#include "frontend/games/resolve/statement.h"

namespace bsm::games {

/// Visits the statement and all that it holds, parents first.
template <typename Visit>
void forEachStatement(const Statement& statement, Visit&& visit) {
  visit(statement);
  for (const Statement& child : statement.children())
    forEachStatement(child, visit);
}

/// The entry at the top of a file that the statement is part of.
inline const Statement& topOf(const Statement& statement) {
  const Statement* top = &statement;
  while (top->parent)
    top = top->parent;
  return *top;
}

/// A trigger, effect, iterator or link that stands in a scope.
struct Demand {
  const Scope& scope;
  Key& known;
  llvm::StringRef word;
  SourceRange range;
};

/// Of the statement alone, and only where it is sure to be a statement.
void forEachDemand(const Statement& statement, llvm::function_ref<void(const Demand&)> visit);

/// Visits the scripted triggers, effects and values that the statement alone runs, with their scope.
void forEachCall(const Statement& statement,
                 llvm::function_ref<void(DefinitionId, const Scope&, SourceRange)> visit);

/// Whether the value is surely a scope or a computed number, and not a word that is spelt like a link.
bool hasOperand(const Statement& statement);

/// A word that stands for a name, with the place that says which kind.
struct NameUse {
  /// Null if nothing is known of the place.
  const Values* values;
  /// What messages call the place: `has_law`, or `c:`.
  llvm::StringRef place;
  llvm::StringRef word;
  SourceRange range;
};

/// Visits the words of the statement alone that are no numbers, flags or paths: its value, its key if that
/// is Named, and what follows a link's `:`.
void forEachNameUse(const Statement& statement, llvm::function_ref<void(const NameUse&)> visit);

/// The name that the statement defines.
struct NameDefinition {
  KindId kind;
  llvm::StringRef word;
  SourceRange range;
};
std::optional<NameDefinition> definitionIn(const Statement& statement, const Profile& profile);

/// The range of `part` if it is written in the entry's file, and else `whole`.
SourceRange rangeOfPart(const Entry& entry, llvm::StringRef part, SourceRange whole);

} // namespace bsm::games
