#include "runtime/wasm/host/cells.h"

#include "support/fixed.h"

#include <llvm/Support/Endian.h>

#include <algorithm>
#include <bit>

namespace bsm::wasm {
namespace {

static_assert(std::endian::native == std::endian::little, "a mod's memory is read in place");
static_assert(BSM_ONE == Fixed::kScale && BSM_NO_ROW == Setup::kEmptyLink);

/// One bit for each of 64 bytes that are 0 or 1.
uint64_t bitsOf(const uint8_t* bytes) {
  uint64_t bits = 0;
  for (int word = 0; word < 8; ++word)
    bits |= llvm::support::endian::read64le(bytes + 8 * word) * 0x0102040810204080 >> 56 << 8 * word;
  return bits;
}

} // namespace

Slot* RowFinder::remembered() {
  if (remembered_.empty())
    remembered_.resize(kRemembered);
  return remembered_.data();
}

Slot RowFinder::recall(const Rows& table, uint64_t serial) {
  Slot& slot = remembered()[serial % kRemembered];
  if (slot >= table.slots || table.serials[slot] != serial || !table.isLive(slot))
    slot = table.find(serial);
  return slot;
}

Slot slotFrom(const Rows& table, bsm_row serial) {
  const uint64_t least = std::max<bsm_row>(serial, 0);
  if (isUncompacted(table))
    return std::min<uint64_t>(least + 1, table.slots);
  return table.slotFrom(least);
}

bool RowFinder::findAll(const Rows& table, std::span<const bsm_row> rows, Slot* slots) {
  if (isUncompacted(table)) {
    const uint64_t count = table.slots;
    // Negative only if each slot is in [0, count); written without a comparison, so that it vectorises.
    uint64_t inRange = UINT64_MAX;
    for (size_t i = 0; i < rows.size(); ++i) {
      const uint64_t slot = static_cast<uint64_t>(rows[i]) + 1;
      inRange &= (slot - count) & ~slot;
      slots[i] = slot;
    }
    const auto isFound = [&](Slot slot) { return slot == kNoRow || table.isLive(slot); };
    return inRange >> 63 != 0 && (!table.hasGaps() || std::all_of(slots, slots + rows.size(), isFound));
  }
  for (const bsm_row row : rows) {
    const Slot slot = row == BSM_NO_ROW ? kNoRow : recall(table, row);
    if (slot == kNoRow && row != BSM_NO_ROW)
      return false;
    *slots++ = slot;
  }
  return true;
}

void gather(const Column& column, uint32_t key, std::span<const Slot> slots, int64_t* values) {
  withCellType(column.size, [&]<typename Cell>(Cell) {
    for (const Cell* cells = column.cells<Cell>() + column.cellOf(kNoRow, key); const Slot slot : slots)
      *values++ = cells[slot];
  });
}

void toModValues(const World& world, Type type, std::span<int64_t> values) {
  if (type.kind == Type::Kind::Int) {
    for (int64_t& value : values)
      value = Fixed{value}.toInteger();
  } else if (type.isLink()) {
    const Rows& table = world.rows(type.table());
    if (isUncompacted(table) && !table.hasGaps())
      for (int64_t& value : values)
        --value;
    else
      for (int64_t& value : values)
        value = world.toLogical(type, value);
  }
}

RowFinder::Listed RowFinder::list(const Rows& table, const uint8_t* marks, Slot begin, Slot end,
                                  std::span<bsm_row> rows) {
  if (begin >= end || rows.empty())
    return {};
  Slot* const known = isUncompacted(table) ? nullptr : remembered();
  size_t count = 0;
  size_t visited = 0;
  const bool hasGaps = table.hasGaps();
  const auto pastGaps = [&](Slot slot) { return hasGaps ? table.liveFrom(slot) : slot; };
  for (Slot base = pastGaps(begin); base < end; base = pastGaps(base + 64)) {
    const auto beforeEnd = [&] { return UINT64_MAX >> (64 - std::min<Slot>(end - base, 64)); };
    for (uint64_t bits = bitsOf(marks + base) & beforeEnd(); bits != 0; bits &= bits - 1) {
      const Slot slot = base + std::countr_zero(bits);
      const uint64_t serial = known ? table.serials[slot] : slot - 1;
      if (known)
        known[serial % kRemembered] = slot;
      rows[count++] = serial;
      if (count == rows.size()) {
        end = slot + 1;
        break;
      }
    }
    visited +=
        hasGaps ? std::popcount(bitsOf(&table.live[base]) & beforeEnd()) : std::min<Slot>(end - base, 64);
  }
  return {count, visited};
}

} // namespace bsm::wasm
