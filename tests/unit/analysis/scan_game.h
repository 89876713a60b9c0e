#pragma once

#include "tests/unit/random_game.h"

namespace bsm::test {

enum class ScanGame : uint8_t {
  /// Every test passes, and every row's collections are of one size.
  Even,
  /// Collections are lopsided, and rows change hands inside scans.
  Shifting,
  /// The same, and rows are destroyed and created meanwhile.
  Renewing,
  /// The same, with many tests that `--fix` may rewrite, and some that can stop on an error.
  Fixable,
};

/// A small game that is mostly nested scans. Its tables always hold exactly their declared `rows`.
GameFiles scanGame(uint64_t seed, ScanGame kind);

} // namespace bsm::test
