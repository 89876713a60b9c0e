#pragma once

#include "frontend/games/mod.h"

namespace bsm::games {

/// What the loader reads in place of one of a game's files: the names that it defines, with empty bodies but
/// for the type of an event, the on_actions that one lists, whether a category has a prefilter, and the
/// places that a parameter goes to.
std::string outlineOf(const ProjectFile& file, const Mod& game);

} // namespace bsm::games
