#pragma once

#include "runtime/state/game_state.h"

namespace bsm {

/// The hash of each part of what a save holds, by name, leaving out those that are 0.
std::vector<PartChecksum> hashParts(GameState& state);

} // namespace bsm
