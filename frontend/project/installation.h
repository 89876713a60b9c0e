#pragma once

#include "frontend/project/project.h"

namespace bsm {

/// Adds to `options` what this machine has for the mod at `root`: the installed game and the mod's
/// dependencies as bases, and the game's logs unless some are given.
void addInstalled(const std::string& root, const BuiltInGame& game, const FolderIndex& disk,
                  ProjectOptions& options);

} // namespace bsm
