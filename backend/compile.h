#pragma once

#include "backend/compilation.h"
#include "frontend/source/sources.h"
#include "support/diagnostic.h"

namespace bsm {

class Workspace;

/// All that keeps a workspace from being compiled: its own errors, then those inside its wasm modules.
Diagnostics findErrors(const Workspace& workspace);

/// The same sources give the same bundle, wherever they are. Throws Failure without a complete program.
Compilation compile(const Workspace& workspace, const CompileOptions& options = {});

} // namespace bsm
