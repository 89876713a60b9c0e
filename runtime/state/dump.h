#pragma once

#include "runtime/state/game_state.h"

namespace llvm {
class raw_ostream;
}

namespace bsm {

/// Writes the live rows as JSON, one to a line, with numbers in exact decimals.
void dumpWorld(const GameState& state, llvm::raw_ostream& out);

} // namespace bsm
