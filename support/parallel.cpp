#include "support/parallel.h"

#include <llvm/Support/ThreadPool.h>
#include <llvm/Support/thread.h>

namespace bsm {

void Jobs::take(llvm::function_ref<void(size_t)> work) {
  for (size_t job = next_++; job < failures_.size(); job = next_++) {
    try {
      work(job);
    } catch (...) {
      failures_[job] = std::current_exception();
    }
  }
}

void Jobs::finish() const {
  for (const std::exception_ptr& failure : failures_)
    if (failure)
      std::rethrow_exception(failure);
}

void forEachInParallel(size_t count, llvm::function_ref<void(size_t)> work) {
  constexpr size_t kLeastForEachThread = 8;
  Jobs jobs(count);
  llvm::DefaultThreadPool pool;
  for (size_t thread = 1; thread < std::min<size_t>(pool.getMaxConcurrency(), count / kLeastForEachThread);
       ++thread)
    pool.async([&] { jobs.take(work); });
  jobs.take(work);
  pool.wait();
  jobs.finish();
}

void forEachOnNewStacks(size_t count, size_t threads, unsigned stackBytes,
                        llvm::function_ref<void(size_t)> work) {
  Jobs jobs(count);
  std::vector<llvm::thread> started;
  while (started.size() < std::min(count, threads))
    started.emplace_back(std::optional(stackBytes), [&] { jobs.take(work); });
  for (llvm::thread& thread : started)
    thread.join();
  jobs.finish();
}

} // namespace bsm
