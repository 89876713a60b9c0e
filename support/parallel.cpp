#include "support/parallel.h"

#include <llvm/Support/ThreadPool.h>

#include <atomic>
#include <exception>
#include <vector>

namespace bsm {

void forEachInParallel(size_t count, llvm::function_ref<void(size_t)> work) {
  constexpr size_t kLeastForEachThread = 8;
  std::vector<std::exception_ptr> failures(count);
  std::atomic<size_t> next = 0;
  const auto drain = [&] {
    for (size_t index = next++; index < count; index = next++) {
      try {
        work(index);
      } catch (...) {
        failures[index] = std::current_exception();
      }
    }
  };
  llvm::DefaultThreadPool pool;
  for (size_t thread = 1; thread < std::min<size_t>(pool.getMaxConcurrency(), count / kLeastForEachThread);
       ++thread)
    pool.async(drain);
  drain();
  pool.wait();
  for (const std::exception_ptr& failure : failures)
    if (failure)
      std::rethrow_exception(failure);
}

} // namespace bsm
