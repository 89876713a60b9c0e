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

/// Gives the live rows among `slots` whose serials leave that remainder. It passes over the rest unseen.
void findSpreadRows(const Rows& rows, SlotRange slots, uint64_t period, uint64_t remainder,
                    std::vector<Slot>& found);

} // namespace bsm
