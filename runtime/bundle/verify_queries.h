#pragma once

#include "runtime/bundle/bundle.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace bsm {

/// Proves that all which a host may evaluate is sound and changes nothing: queries, the triggers of commands
/// and options, their traced forms, and texts. The rest of the bundle must have been verified.
void verifyQueries(const Bundle& bundle, llvm::function_ref<bool(FunctionId)> changesWorld);

} // namespace bsm
