#pragma once

#include <pthread.h>

#include <functional>
#include <optional>

namespace bsm {

/// A thread in the default floating-point environment, which is joined when it is destroyed. A std::thread
/// has no choice of stack, and an llvm::thread that cannot start ends the process.
class Thread {
public:
  /// Throws Failure if it cannot start. `body` must not throw.
  explicit Thread(std::function<void()> body, std::optional<size_t> stackBytes = std::nullopt);
  Thread(const Thread&) = delete;
  ~Thread() { pthread_join(handle_, nullptr); }

private:
  std::function<void()> body_;
  pthread_t handle_{};
};

} // namespace bsm
