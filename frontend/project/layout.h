#pragma once

#include "frontend/project/project.h"

namespace bsm {

/// Adds the script files of each of the project's packages in load order, and applies the rules by which a
/// mod removes earlier files. Throws Failure.
void listProjectFiles(Project& project, FileStore& store);

} // namespace bsm
