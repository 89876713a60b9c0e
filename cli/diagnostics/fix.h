#pragma once

#include "frontend/workspace.h"

namespace bsm {

/// Applies the warnings' fixes to those files of a checked workspace that are at or beneath a `given` path,
/// lists them, and returns the diagnostics that are left. It changes nothing while there are errors. Throws
/// Failure.
Diagnostics fixFiles(Workspace& workspace, std::span<const std::string> given);

} // namespace bsm
