#pragma once

#include "frontend/project/project.h"

namespace bsm {

/// Adds the bases, the mod of an existing game at `root`, and further mods, each with its descriptor. The
/// project must have its profile. Throws Failure.
void addPackagesOfExistingGame(const std::string& root, const ProjectOptions& options, FileStore& store,
                               Project& project);

} // namespace bsm
