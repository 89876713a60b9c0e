// How a World gives up the slots of destroyed rows, keeping the rest in order.

#include "runtime/world/world.h"

#include <llvm/ADT/STLExtras.h>

#include <numeric>

namespace bsm {

bool World::isWorthCompacting(TableId table, bool atEndOfDay) const {
  constexpr Slot kFewestGaps = 32;
  constexpr Slot kFewestGapsWithinADay = 16'384;
  const TableState& state = tables_[table];
  const Slot gaps = state.rows.slots - 1 - state.rows.liveCount;
  if (gaps == 0 || gaps < state.rows.slots / 4)
    return false;
  // A gap in a keyed field takes a cell for each row or key, so that a few may be too many.
  constexpr uint64_t kMostKeyedCellsInGaps = 1 << 20;
  uint64_t keyedCells = 0;
  for (const FieldId field : state.keyedFields)
    keyedCells += uint64_t{rows(columns_[field].table).slots} * keySlots(field);
  if (keyedCells / state.rows.slots * gaps > kMostKeyedCellsInGaps)
    return true;
  if (gaps < (atEndOfDay ? kFewestGaps : kFewestGapsWithinADay))
    return false;
  if (atEndOfDay)
    return true;
  // All that names a row of the table is renumbered too.
  uint64_t references = 0;
  for (const FieldId link : state.incomingLinks)
    references += isStored(link) ? rows(columns_[link].table).slots : 0;
  for (const FieldId link : state.incomingKeyedLinks)
    references += uint64_t{rows(columns_[link].table).slots} * keySlots(link);
  for (const CollectionId list : llvm::concat<const CollectionId>(state.ownedLists, state.containingLists))
    references += lists_[list].sets.size() + 8 * lists_[list].entries;
  return gaps >= references / 8;
}

Renumbering World::compact(TableId table) {
  TableState& state = tables_[table];
  Rows& rows = state.rows;
  Renumbering renumbered{table, std::vector<Slot>(rows.slots + 1)};
  std::exclusive_scan(rows.live.begin(), rows.live.begin() + rows.slots + 1, renumbered.boundaries.begin(),
                      Slot{1}, [](Slot sum, Slot live) { return sum + live; });

  for (const FieldId field : state.storedFields)
    renumberCells(field, renumbered);
  for (const FieldId field : llvm::concat<const FieldId>(state.keyedFields, state.incomingKeyedLinks))
    renumberKeyed(field, renumbered);
  rows.forEach([&](Slot row) { rows.serials[renumbered(row)] = rows.serials[row]; });
  fillWithRows(table, rows.liveCount);
  if (rows.live.size() > 4 * size_t{rows.slots} + 65'536)
    reserve(table, 2 * size_t{rows.slots});

  for (const FieldId link : state.incomingLinks) {
    if (!isStored(link))
      continue;
    const Column& column = touch(link);
    Slot* targets = column.cells<Slot>();
    this->rows(column.table).forEach([&](Slot row) { targets[row] = renumbered(targets[row]); });
    tables_[column.table].regrouped.all |= column.isKey;
    buildIndex(link);
  }
  for (const FieldId field : state.storedFields)
    buildIndex(field);
  renumberLists(renumbered);
  return renumbered;
}

void World::renumberCells(FieldId field, const Renumbering& renumbered) {
  if (storage_[field].sparse) {
    SparseCells cells;
    forEachNumber(field, [&](Slot row, int64_t value) { cells[renumbered(row)] = value; });
    return makeSparse(field, std::move(cells));
  }
  const Rows& old = rows(renumbered.table);
  const Column column = touch(field);
  old.forEach([&](Slot row) { column.put(renumbered.boundaries[row], column.get(row)); });
  std::fill(column.address(old.liveCount + 1), column.address(old.slots), 0);
}

void World::renumberLists(const Renumbering& renumbered) {
  for (const CollectionId id : lists_.ids()) {
    const Collection& collection = schema_.collections[id];
    if (collection.owner != renumbered.table && collection.members != renumbered.table)
      continue;
    const auto slotOf = [&](TableId of, Slot slot) {
      return of == renumbered.table ? renumbered(slot) : slot;
    };
    const List old = std::exchange(lists_[id], List());
    bytes_ -= old.entries * kListEntryBytes;
    for (Slot owner = 1; owner < old.sets.size(); ++owner)
      old.sets[owner].forEach([&](Slot member) {
        addMember(id, slotOf(collection.owner, owner), slotOf(collection.members, member));
      });
  }
}

} // namespace bsm
