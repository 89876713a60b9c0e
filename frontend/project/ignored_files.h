#pragma once

#include "frontend/project/project.h"

namespace bsm {

/// Finds what the mods of an existing game meant it to load, and have put where it does not look. Their other
/// files must have been listed. Throws Failure.
void findIgnoredFiles(Project& project, FileStore& store);

/// Adds the localisation files whose header is not of the language that their name gives.
void findForeignHeaders(const Project& project, const FileStore& store, LoadFindings& findings);

/// Whether a localisation file's header names another language than its place does.
bool hasForeignHeader(const ProjectFile& file, const SyntaxTree& tree);

} // namespace bsm
