#pragma once

#include "frontend/games/names/name_index.h"

namespace bsm::games {

/// A word that a mod writes more often than this is meant.
inline constexpr uint32_t kMostSlips = 4;

enum class Slips : uint8_t {
  /// Two letters that changed places.
  Swaps,
  /// Also a letter too many, too few or wrong. Digits tell names apart, so they are never a slip.
  All,
};

/// The word that is one slip from `word` and fits, or empty. Names are known by their hashes, so it tries
/// each slip, and never walks the names.
std::string nearMiss(llvm::StringRef word, Slips slips, llvm::function_ref<bool(llvm::StringRef)> fits);

/// Whether the mod writes `word` only a few times, and it or the game `meant` several times as often.
bool isFarMoreUsual(llvm::StringRef meant, llvm::StringRef word, const Mod& mod);

/// Whether the mod writes the word once or twice, and the game never.
bool isRare(llvm::StringRef word, const Mod& mod);

/// Whether some piece of the word between `_` stands in no other word.
bool hasStrangeSyllable(llvm::StringRef word, const Mod& mod);

} // namespace bsm::games
