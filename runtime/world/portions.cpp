#include "runtime/world/portions.h"

#include <algorithm>
#include <utility>

namespace bsm {

std::vector<SlotRange> cutIntoPortions(const Rows& rows, uint32_t portionRows) {
  std::vector<SlotRange> portions;
  Slot end = rows.firstLive;
  for (uint32_t left = rows.liveCount; left > 0;) {
    const Slot first = end;
    uint32_t wanted = std::min(left, portionRows);
    left -= wanted;
    // Takes as many slots as rows are wanted, then as many again as were gaps.
    while (wanted > 0) {
      end = rows.liveFrom(end);
      const uint8_t* live = &rows.live[std::exchange(end, end + wanted)];
      wanted = rows.hasGaps() ? std::count(live, live + wanted, 0) : 0;
    }
    portions.push_back({first, end});
  }
  return portions;
}

void findSpreadRows(const Rows& rows, SlotRange slots, uint64_t period, uint64_t remainder,
                    std::vector<Slot>& found) {
  found.clear();
  const uint64_t* serials = rows.serials.data();
  uint64_t wanted = remainder;
  for (Slot slot = slots.first; slot < slots.end; wanted += period) {
    if (serials[slot] > wanted)
      wanted += (serials[slot] - wanted + period - 1) / period * period;
    // Serials rise by at least 1 a slot, and by just that unless slots have been given up.
    const Slot farthest = std::min<uint64_t>(slot + (wanted - serials[slot]), slots.end - 1);
    slot = serials[farthest] == wanted
               ? farthest
               : std::lower_bound(serials + slot, serials + farthest + 1, wanted) - serials;
    if (slot < slots.end && serials[slot] == wanted && rows.isLive(slot))
      found.push_back(slot);
  }
}

} // namespace bsm
