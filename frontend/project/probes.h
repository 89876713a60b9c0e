#pragma once

#include "frontend/project/declarations.h"

namespace bsm {

/// The rules of a file in tests/: its `effect` and `expect` blocks. Or, for `bsm eval`, the whole file as one
/// condition or formula.
FileDeclarations findProbes(const ProjectFile& file, const ParsedFile& parsed);

} // namespace bsm
