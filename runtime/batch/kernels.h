#pragma once

#include "runtime/batch/lanes.h"
#include "runtime/bytecode/instruction.h"
#include "runtime/evaluation/random.h"

#include <span>

namespace bsm {

/// This few active lanes, spread over a batch, are taken one by one, and so touch no memory but their own.
inline constexpr size_t kFewLanes = kLanes / 16;

/// The loops over lanes, compiled for one instruction set. Each may read, and write back unchanged, the other
/// lanes of a word that has an active one.
struct Kernels {
  std::string_view name;

  size_t (*count)(const Mask& lanes);
  /// out = b op c in the active lanes, for an arithmetic opcode. Gives the lanes that fault.
  Mask (*compute)(Opcode op, int64_t* out, const Values& b, const Values& c, const Mask& active);
  /// The active lanes for which a comparing opcode jumps.
  Mask (*compare)(Opcode op, const Values& a, const Values& b, const Mask& active);
  /// out = from in the active lanes.
  void (*blend)(void* out, const Values& from, const Mask& active);
  /// out = cells[rows] in `count` lanes. One that is not active gets that or 0, or of a number, anything.
  void (*gather)(void* out, const Values& cells, const Slot* rows, const Mask& active, size_t count);
  /// out = keys * stride + rows, but at most `last`, in `count` lanes and the rest of their last word.
  void (*locate)(Slot* out, const Values& rows, const Values& keys, uint32_t stride, Slot last, size_t count);
  /// sums[rows] += shares in the active lanes, wrapping round. Gives at least the largest share's size.
  uint64_t (*scatter)(int64_t* sums, const Slot* rows, const int64_t* shares, const Mask& active);
  /// out = first + step * lane, for a step of 0 or 1, in `count` lanes and the rest of their last word.
  void (*fill)(void* out, size_t size, int64_t first, int64_t step, size_t count);
  /// draws = those of the evaluations on rows with these serials, in the active lanes.
  void (*startDraws)(Draws* draws, uint64_t source, const uint64_t* serials, const Mask& active);
  /// out = draws.percentile() in the active lanes.
  void (*drawPercentiles)(int64_t* out, Draws* draws, const Mask& active);
};

/// Those that this processor can run, best first.
std::span<const Kernels* const> availableKernels();

/// The best for an empty name, and null for one that this machine lacks.
inline const Kernels* kernelsNamed(std::string_view name) {
  for (const Kernels* kernels : availableKernels())
    if (name.empty() || name == kernels->name)
      return kernels;
  return nullptr;
}

} // namespace bsm
