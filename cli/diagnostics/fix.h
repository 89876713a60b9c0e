#pragma once

#include "frontend/workspace.h"

namespace bsm {

/// Applies the warnings' fixes to the files of a checked workspace, and gives the diagnostics that are left.
/// It changes nothing while there are errors. Throws Failure.
Diagnostics fixFiles(Workspace& workspace);

} // namespace bsm
