// How a World stores keyed fields. Each is one block that holds a column for each key, end to end, so that a
// look-up is one load. As in any column, a cell whose row or key is not live holds 0.

#include "runtime/world/world.h"

#include <llvm/Support/MathExtras.h>

#include <cstring>

namespace bsm {

uint64_t keyedBytes(const Schema& schema, llvm::function_ref<uint64_t(TableId)> rowsOf) {
  uint64_t bytes = 0;
  for (const Field& field : schema.fields) {
    if (!field.key)
      continue;
    const uint64_t keys =
        field.key->isLink() ? rowsOf(field.key->table()) : schema.enums[field.key->enumId()].values.size();
    bytes = llvm::SaturatingMultiplyAdd<uint64_t>(rowsOf(field.table) * cellSize(field.type), keys, bytes);
  }
  return bytes;
}

const Rows* World::keyRows(FieldId field) const {
  const Type key = *schema_.fields[field].key;
  return key.isLink() ? &rows(key.table()) : nullptr;
}

uint32_t World::keySlots(FieldId field) const {
  const Rows* keys = keyRows(field);
  return keys ? keys->slots : schema_.enums[schema_.fields[field].key->enumId()].values.size();
}

void World::forEachKey(FieldId field, llvm::function_ref<void(uint32_t)> visit) const {
  if (const Rows* keys = keyRows(field))
    return keys->forEachAcrossGaps(visit);
  for (uint32_t key = 0, end = keySlots(field); key < end; ++key)
    visit(key);
}

int64_t World::get(FieldId field, Slot row, uint32_t key) const {
  const Column& column = columns_[field];
  const int64_t value = column.get(column.cellOf(row, key));
  return column.type.isLink() && !rows(column.type.table()).isLive(value) ? kNoRow : value;
}

void World::set(FieldId field, Slot row, uint32_t key, int64_t value) {
  if (const Column& column = columns_[field]; column.hasCell(row, key))
    open(field).put(column.cellOf(row, key), value);
}

void World::forEachKeyed(FieldId field, llvm::function_ref<void(Slot, uint32_t, int64_t)> visit) const {
  const int64_t initial = schema_.fields[field].initial;
  rows(columns_[field].table).forEach([&](Slot row) {
    forEachKey(field, [&](uint32_t key) {
      if (const int64_t value = get(field, row, key); value != initial)
        visit(row, key, value);
    });
  });
}

World::KeyedShare World::keyedShare(TableId table, uint64_t rowsOfTable) const {
  KeyedShare share;
  for (const FieldId field : tables_[table].keyedFields) {
    const auto count = [&](const Rows& of) { return &of == &rows(table) ? rowsOfTable : of.liveCount; };
    const Rows* keys = keyRows(field);
    const uint64_t cells = count(rows(columns_[field].table)) * (keys ? count(*keys) : keySlots(field));
    share.cells += cells;
    share.bytes += cells * columns_[field].size;
  }
  return share;
}

World::KeyedShare World::keyedShareOfNewRow(TableId table) const {
  const KeyedShare before = keyedShare(table, rows(table).liveCount);
  const KeyedShare after = keyedShare(table, rows(table).liveCount + 1);
  return {after.cells - before.cells, after.bytes - before.bytes};
}

Column World::replaceKeyed(FieldId field, uint32_t rowRoom, uint32_t keyRoom, ColumnMemory& old) {
  Column& column = columns_[field];
  Storage& storage = storage_[field];
  const Column before = column;
  old = std::exchange(storage.memory, ColumnMemory(size_t{rowRoom} * keyRoom + Rows::kPadding, column.size));
  storage.keyRoom = keyRoom;
  column.data = storage.memory.cells();
  column.stride = rowRoom;
  return before;
}

void World::fitKeyed(FieldId field) {
  const Column& column = columns_[field];
  const uint32_t keyRoom = storage_[field].keyRoom;
  const Slot slots = rows(column.table).slots;
  if (slots <= column.stride && keySlots(field) <= keyRoom)
    return;
  const auto roomFor = [](uint32_t wanted, uint32_t room) {
    return wanted <= room ? room : std::max(wanted, room + room / 4);
  };
  ColumnMemory old;
  const Column before =
      replaceKeyed(field, roomFor(slots, column.stride), roomFor(keySlots(field), keyRoom), old);
  for (uint32_t key = 0; key < keyRoom; ++key)
    std::memcpy(column.address(column.cellOf(0, key)), before.address(before.cellOf(0, key)),
                size_t{before.stride} * column.size);
}

void World::resetKeyed(TableId table, Slot row, bool toInitial) {
  for (const FieldId field : tables_[table].keyedFields) {
    fitKeyed(field);
    const int64_t value = toInitial ? schema_.fields[field].initial : 0;
    if (toInitial && value == 0)
      continue;
    const Column& column = open(field);
    if (column.table == table)
      forEachKey(field, [&](uint32_t key) { column.put(column.cellOf(row, key), value); });
    if (keyRows(field) == &rows(table))
      rows(column.table).forEachAcrossGaps([&](Slot owner) { column.put(column.cellOf(owner, row), value); });
  }
}

void World::fillKeyed(FieldId field) {
  fitKeyed(field);
  const Column column = open(field);
  if (const int64_t initial = schema_.fields[field].initial; initial != 0)
    forEachKey(field, [&](uint32_t key) {
      rows(column.table).forEach([&](Slot row) { column.put(column.cellOf(row, key), initial); });
    });
}

void World::renumberKeyed(FieldId field, const Renumbering& renumbered) {
  const Column& column = open(field);
  const Type compacted = Type::link(renumbered.table);
  const bool rowsMove = column.table == renumbered.table;
  const bool keysMove = schema_.fields[field].key == compacted;
  const Slot kept = rows(renumbered.table).liveCount + 1;
  ColumnMemory old;
  const Column before =
      replaceKeyed(field, rowsMove ? kept : column.stride, keysMove ? kept : storage_[field].keyRoom, old);
  forEachKey(field, [&](uint32_t key) {
    rows(column.table).forEachAcrossGaps([&](Slot row) {
      if (const int64_t value = before.get(before.cellOf(row, key)))
        column.put(column.cellOf(rowsMove ? renumbered(row) : row, keysMove ? renumbered(key) : key),
                   column.type == compacted ? renumbered(value) : value);
    });
  });
}

} // namespace bsm
