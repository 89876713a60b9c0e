#pragma once

#include "runtime/include/bsm/mod.h"
#include "runtime/world/world.h"

/// Turns what a mod sees, serials and whole numbers, into what the world stores, and back. These loops are
/// most of what a mod's system costs beyond its own work.
namespace bsm::wasm {

/// The first slot, live or not, whose serial is at least `serial`.
Slot slotFrom(const Rows& table, bsm_row serial);

/// Rows::find(), made quick for serials that mostly ascend.
class RowFinder {
public:
  explicit RowFinder(const Rows& table) : table_(table) {}

  Slot find(bsm_row row) {
    // Serials grow by one a slot at least, so a row is no further from the last than its serial is.
    const uint64_t distance = row - lastSerial_;
    Slot slot = std::min<uint64_t>(last_ + distance, table_.slots - 1);
    if (table_.serials[slot] != static_cast<uint64_t>(row))
      slot = search(row, slot);
    if (!table_.isLive(slot))
      return kNoRow;
    lastSerial_ = row;
    return last_ = slot;
  }

private:
  Slot search(uint64_t serial, Slot guess) const;

  const Rows& table_;
  Slot last_ = kNoRow;
  uint64_t lastSerial_ = UINT64_MAX;
};

/// BSM_NO_ROW gives kNoRow. False if another row is not live.
bool findSlots(const Rows& table, std::span<const bsm_row> rows, Slot* slots);

/// Stored values.
void gather(const Column& column, std::span<const Slot> slots, int64_t* values);

/// Turns stored values into a mod's, in place.
void toModValues(const World& world, Type type, std::span<int64_t> values);

struct Listed {
  size_t rows = 0;
  /// Live rows that were looked at, listed or not.
  size_t visited = 0;
};

/// Fills `rows` with the serials of the slots in [begin, end) whose byte in `marks` is 1.
Listed listMarks(const Rows& table, const uint8_t* marks, Slot begin, Slot end, std::span<bsm_row> rows);

} // namespace bsm::wasm
