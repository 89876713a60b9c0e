#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <atomic>
#include <exception>
#include <vector>

namespace bsm {

/// Numbered jobs that threads share out. If some throw, the rest still run.
class Jobs {
public:
  explicit Jobs(size_t count) : failures_(count) {}

  /// Calls `work` for one job after another, until none is left. Any number of threads may.
  void take(llvm::function_ref<void(size_t)> work);
  /// Once they have all returned, throws the exception of the lowest job again.
  void finish() const;

private:
  std::atomic<size_t> next_ = 0;
  std::vector<std::exception_ptr> failures_;
};

/// Runs `count` jobs, on all cores if there are enough to share out.
void forEachInParallel(size_t count, llvm::function_ref<void(size_t)> work);

/// Runs them on at most `threads` new threads with stacks of that size, while this one waits.
void forEachOnNewStacks(size_t count, size_t threads, unsigned stackBytes,
                        llvm::function_ref<void(size_t)> work);

} // namespace bsm
