#pragma once

#include "frontend/games/knowledge/name.h"

namespace bsm::games {

/// A word that is made as the game runs or loads, with any text in place of each `*`.
struct Pattern {
  std::string text;
  /// The scripted rule whose parameters make it; its calls tell the words exactly.
  Name owner;

  bool matches(llvm::StringRef word) const;
  /// A short one, such as `*_var`, would stand for half of any mod's names.
  bool isSpecific() const { return text.size() >= 10; }
  auto operator<=>(const Pattern&) const = default;
};

/// Adds those of a file: `toll_$WHAT$` and `toll_[WHAT]` give `toll_*`.
void addPatterns(const SyntaxTree& tree, std::vector<Pattern>& patterns);

} // namespace bsm::games
