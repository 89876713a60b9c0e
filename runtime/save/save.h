#pragma once

#include "runtime/migration.h"
#include "runtime/state/game_state.h"

namespace bsm {

std::string encodeSave(const GameState& state);

// Each of these fills a state whose world has no rows yet. Whatever the bytes are, they make a sound game or
// it throws Failure.

/// Takes a save of the same mod set only.
void restoreSave(GameState& state, std::string_view bytes);
/// Takes any save of the same game. The actions that it names are left for the caller to run.
Migration migrateSave(GameState& state, std::string_view bytes);

} // namespace bsm
