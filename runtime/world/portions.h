#pragma once

#include "runtime/world/world.h"

namespace bsm {

/// The slots [first, end), which hold the live rows of one portion.
struct SlotRange {
  Slot first;
  Slot end;
};

/// Cuts a table, in serial order, into portions of `portionRows` live rows.
std::vector<SlotRange> cutIntoPortions(const Rows& rows, uint32_t portionRows);

} // namespace bsm
