#pragma once

#include "frontend/games/mod.h"
#include "frontend/project/names_file.h"

namespace bsm::games {

/// The names file of a game that is loaded with no mod. Throws Failure.
NamesFile describeGame(const Mod& game);

} // namespace bsm::games
