#pragma once

#include "frontend/project/project.h"

namespace bsm {

/// Sets `project.profile`: the one that the options name, or else that of the game which the mod at `root` is
/// for. Throws Failure.
void loadProfile(const std::string& root, const ProjectOptions& options, FileStore& store, Project& project);

/// Adds what the game's own logs in `folder` say. Throws Failure.
void loadLogs(const std::string& folder, Project& project);

/// Gives the profile's tables, and those of the logs, the sizes that lint.bsm states.
void resizeTables(Project& project);

} // namespace bsm
