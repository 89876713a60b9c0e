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

} // namespace bsm
