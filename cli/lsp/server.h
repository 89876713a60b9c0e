#pragma once

#include "frontend/project/options.h"

namespace bsm::lsp {

/// Serves one editor on standard input and output. Returns whether it asked for a shutdown before it left.
/// `options` go for every project that the editor opens, but for their path.
bool serve(const ProjectOptions& options);

} // namespace bsm::lsp
