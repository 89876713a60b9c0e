#pragma once

#include <cstdint>
#include <string>

namespace bsm {

/// Only the seed changes what a game does.
struct GameOptions {
  /// Of a new game; a save has its own.
  uint64_t seed = 0;
  /// For systems. 0 is one for each core.
  unsigned threads = 0;
  /// Keeps Game::costs().
  bool measureScripts = false;
  /// The instruction set for batches, from instructionSets(). Empty picks the best, and "none" runs a row at
  /// a time.
  std::string instructionSet;
};

} // namespace bsm
