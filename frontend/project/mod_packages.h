#pragma once

#include "frontend/project/project.h"

namespace bsm {

/// Where the content of a base is: in `game` for an installation, and in the mod for a launcher's .mod file.
std::string contentFolderOf(const std::string& base, const FolderIndex& disk);

/// By its descriptor, or by a folder that only one game has.
bool isGameOrMod(const std::string& base, const FolderIndex& disk);

/// A folder with no descriptor.
bool isGameFolder(const std::string& base, const FolderIndex& disk);

/// Adds the bases, the mod of an existing game at `root`, and further mods, each with its descriptor. The
/// project must have its profile. Throws Failure.
void addPackagesOfExistingGame(const std::string& root, const ProjectOptions& options, FileStore& store,
                               Project& project);

} // namespace bsm
