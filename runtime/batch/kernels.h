#pragma once

#include "runtime/batch/lanes.h"
#include "runtime/bytecode/instruction.h"

#include <span>

namespace bsm {

/// Sums in a batch keep within this, so that adding them up in another order cannot hide an overflow.
inline constexpr int64_t kSafeSum = int64_t{1} << 58;

/// Not 0 if `sum` is outside [-kSafeSum, kSafeSum).
constexpr uint64_t excessOf(uint64_t sum) { return (sum + kSafeSum) / (2 * kSafeSum); }

/// The loops over lanes, compiled for one instruction set. Each may read whole words of lanes, up to the last
/// that `count` or its mask reaches.
struct Kernels {
  std::string_view name;

  /// out = b op c in the active lanes, for Copy and the arithmetic opcodes. Gives the lanes that it left as
  /// they were, because their numbers are too large for it or they fault: those are for compute().
  Mask (*compute)(Opcode op, int64_t* out, Values b, Values c, const Mask& active);
  /// The active lanes for which a comparing opcode jumps.
  Mask (*compare)(Opcode op, Values a, Values b, const Mask& active);
  /// out = cells[rows], for cells of `size` bytes. Each other lane gets 0, or the same as if it were active.
  void (*gather)(int64_t* out, const void* cells, size_t size, const int64_t* rows, const Mask& active,
                 size_t count);
  /// Between `count` cells of `size` bytes and lanes. These touch no other cell, and widen() fills its last
  /// word with 0.
  void (*widen)(int64_t* out, const void* cells, size_t size, size_t count);
  void (*narrow)(void* cells, size_t size, const int64_t* values, size_t count);
  /// out = first + step * lane.
  void (*fill)(int64_t* out, int64_t first, int64_t step, size_t count);
};

/// Those that this processor can run, best first.
std::span<const Kernels* const> availableKernels();

} // namespace bsm
