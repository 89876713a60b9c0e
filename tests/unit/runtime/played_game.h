#pragma once

#include "cli/run/commands_file.h"
#include "runtime/game.h"
#include "tests/unit/random_game.h"

namespace bsm::test {

/// How many games a property is tried on: `usual`, or BSM_TEST_GAMES for a longer search.
uint64_t gameCount(uint64_t usual);

/// A game that must check without errors, compiled with the optimiser and without.
class CompiledGame {
public:
  explicit CompiledGame(const GameFiles& files);

  /// Runs a day with its commands, and describes all that it did but for times.
  std::string step(Game& game) const;

  SharedBundle optimised;
  SharedBundle plain;

private:
  CommandsByDay commands_;
};

} // namespace bsm::test
