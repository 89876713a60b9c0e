#pragma once

#include "runtime/queries/ruling.h"
#include "runtime/wasm/host/host.h"

namespace bsm {

/// How a command's trigger came out.
struct Attempt {
  bool passed = true;
  /// The members and work that it took, if it did not pass.
  uint64_t work = 0;
};

/// Runs a command that the ruling has not refused, if its trigger holds. `position` is as for
/// Interpreter::select().
Attempt executeCommand(GameState& state, Interpreter& interpreter, wasm::Host* wasm,
                       const std::string& player, const Ruling& ruling, uint64_t position);

} // namespace bsm
