#pragma once

#include "runtime/state/game_state.h"

namespace bsm {

std::string encodeSave(const GameState& state);
/// Fills a state whose world has no rows yet. Throws Failure, whatever the bytes are, unless they make a
/// sound game of the same mod set.
void restoreSave(GameState& state, std::string_view bytes);

} // namespace bsm
