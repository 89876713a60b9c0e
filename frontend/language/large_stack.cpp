#include "frontend/language/large_stack.h"

#include "support/parallel.h"

namespace bsm {

void onLargeStack(llvm::function_ref<void()> work) {
  // With room for a sanitizer's larger frames. Only what is used is mapped.
  constexpr unsigned kBytesForEachCall = 4U << 20;
  forEachOnNewStacks(1, 1, kCallsForEachStack * kBytesForEachCall, [&](size_t) { work(); });
}

} // namespace bsm
