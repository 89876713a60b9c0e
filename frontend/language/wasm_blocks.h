#pragma once

#include "frontend/language/context.h"

namespace bsm {

/// Reads the `wasm` blocks of every mod's manifest, and the files that they name, once the scripts are
/// checked.
std::vector<WasmBlock> readWasmBlocks(const CheckContext& context, Diagnostics& diagnostics);

} // namespace bsm
