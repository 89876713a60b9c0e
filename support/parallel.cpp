#include "support/parallel.h"

#include "support/stopwatch.h"
#include "support/thread.h"

#include <llvm/Support/Threading.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <vector>

namespace bsm {
namespace {

class Jobs {
public:
  Jobs(size_t count, llvm::function_ref<void(size_t, unsigned)> work) : work_(work), failures_(count) {}

  /// Runs one job after another, until none is left. Any number of threads may.
  void take(unsigned thread) {
    for (size_t job = next_++; job < failures_.size(); job = next_++) {
      try {
        work_(job, thread);
      } catch (...) {
        failures_[job] = std::current_exception();
      }
    }
  }

  void rethrowFirstFailure() const {
    for (const std::exception_ptr& failure : failures_)
      if (failure)
        std::rethrow_exception(failure);
  }

private:
  llvm::function_ref<void(size_t, unsigned)> work_;
  std::atomic<size_t> next_ = 0;
  std::vector<std::exception_ptr> failures_;
};

/// Waking a thread takes longer than many jobs do, so it watches for a moment before it sleeps. `isReady` may
/// read only atomics.
void waitUntil(std::condition_variable& signal, std::unique_lock<std::mutex>& lock, auto isReady) {
  constexpr double kMomentInMs = 0.1;
  lock.unlock();
  for (const Stopwatch clock; !isReady() && clock.ms() < kMomentInMs;)
    continue;
  lock.lock();
  signal.wait(lock, isReady);
}

/// Threads, numbered from 1, that wait to be handed jobs.
class Helpers {
public:
  explicit Helpers(std::optional<size_t> stackBytes) : stackBytes_(stackBytes) {}

  ~Helpers() {
    {
      const std::scoped_lock lock(mutex_);
      ending_ = true;
    }
    handedOut_.notify_all();
  }

  /// Has `helpers` of them take the jobs, and the caller too if it `joinsIn`.
  void run(Jobs& jobs, size_t helpers, bool joinsIn) {
    while (threads_.size() < helpers)
      threads_.emplace_back([this, number = threads_.size() + 1] { serve(number); }, stackBytes_);
    std::unique_lock lock(mutex_);
    jobs_ = &jobs;
    wanted_ = helpers;
    busy_ = helpers;
    lock.unlock();
    if (helpers > 0)
      handedOut_.notify_all();
    if (joinsIn)
      jobs.take(0);
    lock.lock();
    // No job is left for a helper that has not yet woken.
    if (joinsIn)
      busy_ -= wanted_.exchange(0);
    waitUntil(done_, lock, [&] { return busy_ == 0; });
    jobs.rethrowFirstFailure();
  }

private:
  void serve(unsigned number) {
    for (std::unique_lock lock(mutex_);;) {
      waitUntil(handedOut_, lock, [&] { return ending_ || wanted_ > 0; });
      if (ending_)
        return;
      --wanted_;
      lock.unlock();
      jobs_->take(number);
      lock.lock();
      if (--busy_ == 0)
        done_.notify_one();
    }
  }

  const std::optional<size_t> stackBytes_;
  std::mutex mutex_;
  std::condition_variable handedOut_;
  std::condition_variable done_;
  Jobs* jobs_ = nullptr;
  /// The turns at `jobs_` that no helper has begun, and those that none has ended.
  std::atomic<size_t> wanted_ = 0;
  std::atomic<size_t> busy_ = 0;
  std::atomic<bool> ending_ = false;
  /// Last, so that they are joined before the rest is destroyed.
  std::deque<Thread> threads_;
};

} // namespace

struct ThreadTeam::State {
  size_t size;
  Helpers helpers{std::nullopt};
};

ThreadTeam::ThreadTeam(size_t size) : state_(std::make_unique<State>(size)) {}
ThreadTeam::~ThreadTeam() = default;

void ThreadTeam::run(size_t count, llvm::function_ref<void(size_t, unsigned)> work) {
  Jobs jobs(count, work);
  state_->helpers.run(jobs, std::max<size_t>(std::min(count, state_->size), 1) - 1, /*joinsIn=*/true);
}

void forEachInParallel(size_t count, llvm::function_ref<void(size_t)> work) {
  constexpr size_t kLeastForEachThread = 8;
  const size_t cores = llvm::hardware_concurrency().compute_thread_count();
  ThreadTeam(std::min(cores, count / kLeastForEachThread)).run(count, [&](size_t job, unsigned) {
    work(job);
  });
}

void runSideBySide(llvm::function_ref<void()> first, llvm::function_ref<void()> second) {
  ThreadTeam(2).run(2, [&](size_t job, unsigned) { (job == 0 ? first : second)(); });
}

void forEachOnNewStacks(size_t count, size_t threads, size_t stackBytes,
                        llvm::function_ref<void(size_t)> work) {
  const auto onAnyThread = [&](size_t job, unsigned) { work(job); };
  Jobs jobs(count, onAnyThread);
  Helpers(stackBytes).run(jobs, std::min(count, threads), /*joinsIn=*/false);
}

} // namespace bsm
