// A World's hashes. Each is a sum over rows, keyed by serial, in which a cell of 0 counts for nothing. So it
// does not depend on slots, and destroyed rows need not be told from live ones.

#include "runtime/stable_hash.h"
#include "runtime/world/world.h"

namespace bsm {
namespace {

uint64_t hashCell(uint64_t serial, uint64_t value) {
  __extension__ using Wide = unsigned __int128;
  const Wide product = Wide{value * 0xBF58476D1CE4E5B9} * ((serial * kGoldenRatio) ^ 0x94D049BB133111EB);
  return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
}

template <typename Cell>
uint64_t hashCells(const Rows& rows, const Cell* cells, auto logical) {
  uint64_t sum = 0;
  for (Slot row = rows.firstLive; row < rows.slots; ++row)
    sum += hashCell(rows.serials[row], logical(cells[row]));
  return sum;
}

} // namespace

uint64_t World::hash(TableId table) {
  const Rows& state = rows(table);
  return tables_[table].hash.at(state.version, [&] {
    return hashCells(state, state.live.data(), std::identity()) + hashCell(UINT64_MAX, state.nextSerial);
  });
}

uint64_t World::hash(FieldId field) {
  if (!isStored(field))
    return 0;
  const Column& column = columns_[field];
  if (column.isKeyed())
    return hashKeyed(field);
  const Rows& owners = rows(column.table);
  if (column.type.isLink()) {
    const Rows& targets = rows(column.type.table());
    return storage_[field].hash.at(version(field) + targets.version, [&] {
      return hashCells(owners, column.cells<Slot>(),
                       [&](Slot target) { return (targets.serials[target] + 1) * targets.live[target]; });
    });
  }
  return storage_[field].hash.at(version(field), [&] {
    if (column.sparse) {
      uint64_t sum = 0;
      forEachNumber(field, [&](Slot row, int64_t value) { sum += hashCell(owners.serials[row], value); });
      return sum;
    }
    return withCellType(column.size, [&]<typename Cell>(Cell) {
      return hashCells(owners, column.cells<Cell>(), std::identity());
    });
  });
}

/// Here it is a cell that holds its default that counts for nothing.
uint64_t World::hashKeyed(FieldId field) {
  const Column& column = columns_[field];
  const Rows& owners = rows(column.table);
  const Rows* keys = keyRows(field);
  const Rows* targets = column.type.isLink() ? &rows(column.type.table()) : nullptr;
  const uint64_t initial = schema_.fields[field].initial;
  const uint64_t now =
      version(field) + owners.version + (keys ? keys->version : 0) + (targets ? targets->version : 0);
  return storage_[field].hash.at(now, [&] {
    uint64_t sum = 0;
    forEachKey(field, [&](uint32_t key) {
      const uint64_t salt = stableHash(0, keys ? keys->serials[key] : key);
      owners.forEach([&](Slot row) {
        const uint64_t cell = column.get(column.cellOf(row, key));
        sum += hashCell(owners.serials[row] + salt,
                        targets ? (targets->serials[cell] + 1) * targets->live[cell] : cell ^ initial);
      });
    });
    return sum;
  });
}

uint64_t World::hash(CollectionId list) {
  List& stored = lists_[list];
  return stored.hash.at(stored.version, [&] {
    uint64_t sum = 0;
    forEachEntry(list, [&](uint64_t owner, uint64_t member) { sum += stableHash(owner, member); });
    return sum;
  });
}

void World::forEachEntry(CollectionId list, llvm::function_ref<void(uint64_t, uint64_t)> visit) const {
  const Collection& collection = schema_.collections[list];
  for (Slot owner = 1; owner < lists_[list].sets.size(); ++owner)
    lists_[list].sets[owner].forEach([&](Slot member) {
      visit(rows(collection.owner).serials[owner], rows(collection.members).serials[member]);
    });
}

} // namespace bsm
