// How a World gives up the slots of destroyed rows, keeping the rest in order.

#include "runtime/world/world.h"

namespace bsm {
namespace {

/// Compaction costs the size of the table, so it waits until that is paid for by the rows destroyed.
bool isWorthCompacting(const Rows& rows) {
  constexpr Slot kFewestGaps = 32;
  const Slot gaps = rows.slots - 1 - rows.liveCount;
  return gaps >= kFewestGaps && gaps >= rows.slots / 4;
}

} // namespace

bool World::compact() {
  bool changed = false;
  for (const TableId table : tables_.ids()) {
    if (isWorthCompacting(rows(table))) {
      compact(table);
      changed = true;
    }
  }
  return changed;
}

void World::compact(TableId table) {
  TableState& state = tables_[table];
  Rows& rows = state.rows;
  std::vector<Slot> newSlots(rows.slots, kNoRow);
  Slot used = 1;
  rows.forEach([&](Slot row) { newSlots[row] = used++; });

  for (const FieldId field : state.storedFields) {
    const Column column = open(field);
    rows.forEach([&](Slot row) { column.put(newSlots[row], column.get(row)); });
    for (Slot row = used; row < rows.slots; ++row)
      column.put(row, 0);
  }
  rows.forEach([&](Slot row) { rows.serials[newSlots[row]] = rows.serials[row]; });
  std::ranges::fill(rows.live, 0);
  std::fill_n(rows.live.begin() + 1, rows.liveCount, 1);
  rows.slots = used;
  rows.firstLive = 1;

  for (const FieldId link : state.incomingLinks) {
    if (!isStored(link))
      continue;
    Slot* targets = open(link).cells<Slot>();
    this->rows(columns_[link].table).forEach([&](Slot row) { targets[row] = newSlots[targets[row]]; });
    buildIndex(link);
  }
  for (const FieldId field : state.storedFields)
    buildIndex(field);
  renumberLists(table, newSlots);
}

void World::renumberLists(TableId table, std::span<const Slot> newSlots) {
  for (const CollectionId id : lists_.ids()) {
    const Collection& collection = schema_.collections[id];
    if (collection.owner != table && collection.members != table)
      continue;
    const auto renumber = [&](TableId of, Slot slot) {
      return of == table ? newSlots[slot] : rows(of).isLive(slot) ? slot : kNoRow;
    };
    const List old = std::exchange(lists_[id], {});
    for (Slot owner = 1; owner < old.sets.size(); ++owner)
      old.sets[owner].forEach([&](Slot member) {
        addMember(id, renumber(collection.owner, owner), renumber(collection.members, member));
      });
  }
}

} // namespace bsm
