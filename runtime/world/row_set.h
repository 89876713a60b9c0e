#pragma once

#include <llvm/ADT/SmallVector.h>

#include <cstdint>
#include <span>
#include <vector>

namespace bsm {

/// Where a row is stored. Slots are in serial order, and change only when a table is compacted.
using Slot = uint32_t;

/// The slot of the empty row, which is never live.
inline constexpr Slot kNoRow = 0;

/// An ordered set of slots. It is kept in chunks, so that no change costs the size of the set.
class RowSet {
public:
  using Chunk = std::vector<Slot>;

  RowSet() = default;
  explicit RowSet(std::span<const Slot> sorted);

  /// In order. None is empty.
  std::span<const Chunk> chunks() const { return chunks_; }
  size_t size() const {
    size_t total = 0;
    for (const Chunk& chunk : chunks_)
      total += chunk.size();
    return total;
  }
  /// How many are `last` or before it.
  size_t countUpTo(Slot last) const;
  bool contains(Slot slot) const;
  /// Each gives whether the set changed.
  bool insert(Slot slot);
  bool erase(Slot slot);

  void forEach(auto visit) const {
    for (const Chunk& chunk : chunks_)
      for (const Slot slot : chunk)
        visit(slot);
  }

private:
  size_t chunkFor(Slot slot) const;

  llvm::SmallVector<Chunk, 1> chunks_;
};

} // namespace bsm
