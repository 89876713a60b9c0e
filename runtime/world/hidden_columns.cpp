// How a World stores modifiers and cooldowns: dense, which is quicker to read, as long as that takes little
// memory or many rows have one; otherwise sparse. Which it is changes no result.

#include "runtime/world/world.h"

namespace bsm {
namespace {

/// Up to 64 MB, every hidden column is dense.
constexpr uint64_t kFreeDenseCells = 8 << 20;
/// Past that, one becomes dense when one cell in 4 is filled, and sparse again below one in 16.
constexpr uint64_t kDenseFrom = 4;
constexpr uint64_t kSparseBelow = 16;

/// A map keeps the room that it once needed.
bool isOversized(const SparseCells& cells) {
  return cells.getMemorySize() > 4096 + 256 * size_t{cells.size()};
}

} // namespace

void World::changeHidden(FieldId field, Slot row, int64_t value) {
  const Column& column = columns_[field];
  Storage& storage = storage_[field];
  const int64_t old = column.number(row);
  if (old == value)
    return;
  if (!isStored(field)) {
    makeSparse(field, SparseCells());
    tables_[column.table].storedFields.push_back(field);
  }
  ++storage.version;
  if (!storage.sparse)
    column.put(row, value);
  else if (value != 0)
    (*storage.sparse)[row] = value;
  else
    storage.sparse->erase(row);
  const int64_t more = int64_t{value != 0} - int64_t{old != 0};
  storage.filled += more;
  bytes_ += more * kHiddenCellBytes;
  if (storage.sparse || denseHiddenCells_ > kFreeDenseCells)
    arrange(field);
}

void World::arrange(FieldId field) {
  Column& column = columns_[field];
  Storage& storage = storage_[field];
  const size_t room = rows(column.table).live.size();
  if (storage.sparse &&
      (storage.filled * kDenseFrom >= room || denseHiddenCells_ + room <= kFreeDenseCells)) {
    storage.memory = ColumnMemory(room, column.size);
    column.data = storage.memory.cells();
    forEachNumber(field, [&](Slot row, int64_t value) { column.put(row, value); });
    storage.sparse.reset();
    column.sparse = nullptr;
    denseHiddenCells_ += room;
  } else if (storage.sparse ? isOversized(*storage.sparse)
                            : storage.filled * kSparseBelow < room && denseHiddenCells_ > kFreeDenseCells) {
    SparseCells cells;
    forEachNumber(field, [&](Slot row, int64_t value) { cells[row] = value; });
    denseHiddenCells_ -= storage.sparse ? 0 : room;
    makeSparse(field, std::move(cells));
  }
}

void World::makeSparse(FieldId field, SparseCells cells) {
  Column& column = columns_[field];
  storage_[field].memory = {};
  storage_[field].sparse = std::make_unique<SparseCells>(std::move(cells));
  column.sparse = storage_[field].sparse.get();
  column.data = tables_[column.table].zeros.cells();
}

} // namespace bsm
