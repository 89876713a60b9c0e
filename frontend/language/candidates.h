#pragma once

#include "frontend/language/context.h"

namespace bsm {

/// The words that may stand in a place: what an editor completes to, and what a misspelling is held against.
void forEachCandidate(const CheckContext& context, const Wanted& wanted,
                      llvm::function_ref<void(Candidate)> offer);

} // namespace bsm
