#pragma once

// How code uses its registers. The verifier proves only that code is safe to run. Batches take short cuts
// that need more, so they prove it here, and leave any other function to the interpreter.

#include "runtime/bundle/bundle.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace bsm {

/// Each register of a batch takes memory for all lanes.
inline constexpr size_t kMostBatchRegisters = 512;

/// Visits the registers whose values the instruction uses. That leaves out an argument that the callee does
/// not take, and the owner of a whole table.
void forEachInput(const Bundle& bundle, const Instruction& instruction,
                  llvm::function_ref<void(Register)> visit);

enum class BatchFit : uint8_t {
  Fits,
  /// It has too many registers, or would take too long to prove.
  TooLarge,
  /// A register may be read before it is written.
  ReadsUnset,
  /// A load or call writes its register in every lane, and a lane that has jumped past it still needs the old
  /// value.
  OverwritesParked,
  /// A register carries a value from one member of a Fold to the next, or out of a Fold or Hoist; or a Fold
  /// does more with its sum than add to it.
  LeaksFromRegion,
};

/// For a verified function. All that the compiler writes fits, unless it is too large.
BatchFit batchFitOf(const Bundle& bundle, const Function& function);

} // namespace bsm
