#include "frontend/check/large_stack.h"

#include <llvm/Support/thread.h>

#include <exception>

namespace bsm {

void onLargeStack(llvm::function_ref<void()> work) {
  // With room for a sanitizer's larger frames. Only what is used is mapped.
  constexpr unsigned kBytesForEachCall = 4U << 20;
  std::exception_ptr failure;
  llvm::thread(std::optional(kCallsForEachStack * kBytesForEachCall), [&] {
    try {
      work();
    } catch (...) {
      failure = std::current_exception();
    }
  }).join();
  if (failure)
    std::rethrow_exception(failure);
}

} // namespace bsm
