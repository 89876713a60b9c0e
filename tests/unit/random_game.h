#pragma once

#include "tests/unit/game_folder.h"

#include <cstdint>

namespace bsm::test {

struct RandomGameOptions {
  /// Rules create and destroy rows, change links and lists, and move people.
  bool restructures = true;
  /// Only moves change the groups, their `size` and their `wealth`.
  bool conserves = false;
  /// Huge numbers, divisions by zero and tight limits.
  bool faults = true;
  unsigned countries = 6;
  unsigned provinces = 40;
  unsigned groups = 300;
  /// Unless it is 0, the only rules that run are this many of randomSmallRule(), each with a field of its
  /// own.
  unsigned smallRules = 0;
  /// Also caps `scan`. A low one keeps a game with nested scans quick.
  uint64_t dayWork = 250'000'000;
  /// How many more commands there are, from `deed0` on. Each takes a `country`, a `province` and a `pop`, and
  /// fires an event that waits for that country.
  unsigned deeds = 0;
};

/// A game of countries, provinces and groups that checks without errors, with rules of every kind and a
/// commands file, `orders.commands`. The same seed gives the same text on every machine.
GameFiles randomGame(uint64_t seed, const RandomGameOptions& options = {});

} // namespace bsm::test
