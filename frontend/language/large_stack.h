#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

namespace bsm {

/// The checker recurses through calls, each inside blocks up to 256 deep. One large stack holds this many.
inline constexpr unsigned kCallsForEachStack = 32;

/// Runs `work` on a new stack, and waits for it.
void onLargeStack(llvm::function_ref<void()> work);

} // namespace bsm
