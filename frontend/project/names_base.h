#pragma once

// A names file as a part of a project: in place of the game, or as an earlier patch.

#include "frontend/project/project.h"

namespace bsm {

/// Whether a base is meant as one: it is a file, and not a launcher's.
bool isNamesFile(const std::string& base);

/// Reads those that the options name, which may tell the game. Throws Failure.
void readNamesFiles(const ProjectOptions& options, Project& project);

/// Once the project has its profile: takes the logs, unless others are given. Throws Failure if a file is of
/// another game, or lacks a language.
void adoptNamesFiles(const ProjectOptions& options, Project& project);

} // namespace bsm
