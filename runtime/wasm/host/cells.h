#pragma once

#include "runtime/include/bsm/mod.h"
#include "runtime/world/world.h"

/// Turns what a mod sees, serials and whole numbers, into what the world stores, and back. These loops are
/// most of what a mod's system costs beyond its own work.
namespace bsm::wasm {

/// Until slots are given up, a row's slot is its serial plus one.
inline bool isUncompacted(const Rows& table) { return table.nextSerial + 1 == table.slots; }

/// The first slot, live or not, whose serial is at least `serial`.
Slot slotFrom(const Rows& table, bsm_row serial);

/// Lists and finds rows for one call. A mod mostly names rows that it has just been given, so their slots are
/// remembered, and not searched for.
class RowFinder {
public:
  struct Listed {
    size_t rows = 0;
    /// Live rows that were looked at, listed or not.
    size_t visited = 0;
  };

  /// Fills `rows` with the serials of the slots in [begin, end) whose byte in `marks` is 1.
  Listed list(const Rows& table, const uint8_t* marks, Slot begin, Slot end, std::span<bsm_row> rows);

  /// BSM_NO_ROW gives kNoRow. False if another row is not live.
  bool findAll(const Rows& table, std::span<const bsm_row> rows, Slot* slots);

  /// kNoRow unless the row is live.
  Slot find(const Rows& table, bsm_row row) {
    if (!isUncompacted(table))
      return recall(table, row);
    const uint64_t slot = static_cast<uint64_t>(row) + 1;
    return slot < table.slots && table.has(slot) ? slot : kNoRow;
  }

private:
  static constexpr size_t kRemembered = 8192;

  Slot* remembered();
  Slot recall(const Rows& table, uint64_t serial);

  /// By the low bits of a serial, of any table. Each is only a guess.
  std::vector<Slot> remembered_;
};

/// Stored values. `key` is 0 for a field that has none.
void gather(const Column& column, uint32_t key, std::span<const Slot> slots, int64_t* values);

/// Turns stored values into a mod's, in place.
void toModValues(const World& world, Type type, std::span<int64_t> values);

} // namespace bsm::wasm
