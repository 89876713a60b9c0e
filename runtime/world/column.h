#pragma once

#include "runtime/world/row_set.h"
#include "support/model/schema.h"
#include "support/prefetch.h"

#include <llvm/ADT/DenseMap.h>

#include <memory>

namespace bsm {

/// Bytes in a cell: an int64_t for a number or int, a uint32_t for an enum value or link, a uint8_t for a
/// marker.
inline size_t cellSize(Type type) { return type.isNumeric() ? 8 : type.kind == Type::Kind::Bool ? 1 : 4; }

/// Calls `use` with a cell of that size, for its type.
[[gnu::always_inline]] inline auto withCellType(size_t size, auto use) {
  return size == 8 ? use(int64_t{}) : size == 4 ? use(uint32_t{}) : use(uint8_t{});
}

inline int64_t readCell(const void* cells, size_t size, size_t position) {
  return withCellType(
      size, [&]<typename Cell>(Cell) -> int64_t { return static_cast<const Cell*>(cells)[position]; });
}

/// The cells of a hidden column that are not 0.
using SparseCells = llvm::DenseMap<Slot, int64_t>;

/// One field of every slot. A number or int is its Fixed::raw, and a link is a slot of the linked table,
/// which is empty unless that slot is live. Slots that are not live hold 0.
struct Column {
  /// Valid until a row is created or the day ends, or for a hidden column until one is written.
  /// Columns that were never written share their zeros.
  void* data = nullptr;
  /// Its table's Rows::live.
  const uint8_t* live = nullptr;
  /// Whether it has been written since its World::version() was last taken. Only then may `data` be written.
  bool open = false;
  uint8_t size = 0;
  /// It holds a modifier or a cooldown, of which a game may have thousands, each on a few rows.
  bool isHidden = false;
  /// It holds a population's place or a trait, by which movers find their group.
  bool isKey = false;
  TableId table;
  Type type;
  /// Unless it is null, this holds a hidden column's cells, and `data` only zeros.
  const SparseCells* sparse = nullptr;
  /// In a keyed field, how far apart the columns of its keys are; otherwise 0.
  uint32_t stride = 0;
  /// The Rows::live of its keys, if those are rows.
  const uint8_t* liveKeys = nullptr;

  bool isKeyed() const { return stride != 0; }
  size_t cellOf(Slot row, uint32_t key) const { return size_t{key} * stride + row; }
  bool hasCell(Slot row, uint32_t key) const { return live[row] && (!liveKeys || liveKeys[key]); }

  /// Whether a write must go through World::set().
  bool isGuarded() const { return !open && (isHidden || isKey); }
  /// A cell of a number or an int, hidden or not.
  int64_t number(Slot slot) const { return sparse ? sparse->lookup(slot) : cells<int64_t>()[slot]; }

  template <typename Cell>
  Cell* cells() const {
    return static_cast<Cell*>(data);
  }

  /// Each takes a slot, or what cellOf() gives.
  char* address(size_t cell) const { return cells<char>() + cell * size; }
  int64_t get(size_t cell) const { return readCell(data, size, cell); }
  void put(size_t cell, int64_t value) const {
    withCellType(size, [&]<typename Cell>(Cell) { cells<Cell>()[cell] = static_cast<Cell>(value); });
  }
};

/// Room for a column's cells, which start as 0. Slot 1, the first of a batch, starts a cache line.
class ColumnMemory {
public:
  ColumnMemory() = default;
  /// Huge pages make reads quicker, but then one write takes 2 MB.
  ColumnMemory(size_t slots, size_t size, bool hugePages = true);

  /// Copies in the first bytes of other cells, without taking memory for long runs of zeros.
  void fill(const void* from, size_t bytes) const;

  /// Null if it has none.
  void* cells() const { return cells_; }

private:
  struct Free {
    void operator()(void* memory) const { std::free(memory); }
  };

  std::unique_ptr<void, Free> memory_;
  char* cells_ = nullptr;
};

} // namespace bsm
