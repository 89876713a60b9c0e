#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <cstddef>

namespace bsm {

/// Calls `work` for each index below `count`, on all cores if there is enough to share out. If some calls
/// throw, the rest still run, and the exception of the lowest index is thrown again.
void forEachInParallel(size_t count, llvm::function_ref<void(size_t)> work);

} // namespace bsm
