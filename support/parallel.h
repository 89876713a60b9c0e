#pragma once

// Each of these shares numbered jobs out among threads. If some jobs throw, the rest still run, and then the
// exception of the lowest is thrown again. If a thread cannot start, no job runs and Failure is thrown.

#include <llvm/ADT/STLFunctionalExtras.h>

#include <memory>

namespace bsm {

/// Threads that are started when they are first needed, and kept from one run to the next.
class ThreadTeam {
public:
  /// `size` counts the caller's thread.
  explicit ThreadTeam(size_t size);
  ~ThreadTeam();

  /// Calls `work(job, thread)` for each job below `count`. The caller's thread is number 0.
  void run(size_t count, llvm::function_ref<void(size_t, unsigned)> work);

private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Runs `count` jobs, on all cores if there are enough to share out.
void forEachInParallel(size_t count, llvm::function_ref<void(size_t)> work);

/// Runs two jobs at once.
void runSideBySide(llvm::function_ref<void()> first, llvm::function_ref<void()> second);

/// Runs `count` jobs on at most `threads` new threads with stacks of that size, while this one waits.
void forEachOnNewStacks(size_t count, size_t threads, size_t stackBytes,
                        llvm::function_ref<void(size_t)> work);

} // namespace bsm
