#pragma once

#include "support/model/settings.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <memory>
#include <string>
#include <vector>

namespace bsm::wasm {

class Requests;

/// How one call into a mod ended.
struct Outcome {
  enum class Kind : uint8_t { Returned, OutOfFuel, OutOfMemory, Trapped };
  Kind kind = Kind::Returned;
  /// What went wrong, as the end of a sentence about the export.
  std::string cause;
  uint64_t fuel = 0;
};

/// A game's modules, metered and compiled by Wasmtime. A fault of the host's own throws Failure.
class Sandbox {
public:
  /// At most `threads` calls run at once.
  Sandbox(const Limits& limits, size_t modules, unsigned threads);
  ~Sandbox();

  /// Modules are numbered in the order that they are added. Each of `entries` must be fit to call.
  void add(std::string_view binary, const std::vector<std::string_view>& entries);

  /// Runs `task` for each index below `count` on threads that are fit for call(), and waits for them.
  void run(size_t count, llvm::function_ref<void(size_t)> task) const;

  /// Calls an export in a new instance. Only a task of run() may.
  Outcome call(size_t module, std::string_view entry, Requests& requests) const;

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace bsm::wasm
