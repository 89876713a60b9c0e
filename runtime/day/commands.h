#pragma once

#include "runtime/wasm/host/host.h"

namespace bsm {

/// Checks a player's command and, if it passes, runs it. `position` is as for Interpreter::select().
CommandResult executeCommand(GameState& state, Interpreter& interpreter, wasm::Host* wasm,
                             const Command& command, uint64_t position);

} // namespace bsm
