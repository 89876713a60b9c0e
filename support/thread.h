#pragma once

#include <functional>
#include <optional>

#ifndef _WIN32
#include <pthread.h>
#endif

namespace bsm {

/// A thread in the default floating-point environment, which is joined when it is destroyed. A std::thread
/// has no choice of stack, and an llvm::thread that cannot start ends the process.
class Thread {
public:
  /// Throws Failure if it cannot start. `body` must not throw.
  explicit Thread(std::function<void()> body, std::optional<size_t> stackBytes = std::nullopt);
  Thread(const Thread&) = delete;
  ~Thread();

private:
  void run() const;
  /// Returns 0, or an errno.
  int start(std::optional<size_t> stackBytes);

  std::function<void()> body_;
#ifdef _WIN32
  void* handle_ = nullptr;
#else
  pthread_t handle_{};
#endif
};

} // namespace bsm
