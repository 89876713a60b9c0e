#pragma once

#include "frontend/project/project.h"

namespace bsm {

/// Adds the files of a mod of an existing game, and of all that loads with it, in the order that the game
/// reads them. Throws Failure.
void listFilesOfExistingGame(Project& project, FileStore& store);

} // namespace bsm
