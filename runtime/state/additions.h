#pragma once

#include "runtime/state/journal.h"
#include "runtime/world/world.h"

#include <llvm/ADT/ArrayRef.h>

namespace bsm {

/// Exact totals for the cells of one field. Memory and time go only to the blocks of cells that are added to.
class Totals {
public:
  /// Makes room for that many cells. It must be empty.
  void resize(size_t cells) { placeOf_.resize(cells / kBlock + 1); }

  [[gnu::always_inline]] void add(size_t cell, int64_t amount) {
    size_t place = placeOf_[cell / kBlock];
    if (place == 0) [[unlikely]]
      place = addBlock(cell / kBlock);
    int64_t& sum = sums_[(place - 1) * kBlock + cell % kBlock];
    if (__builtin_add_overflow(sum, amount, &sum)) [[unlikely]]
      carry(cell, amount < 0 ? -1 : 1);
  }

  /// Adds all of another's, which it leaves empty.
  void take(Totals& other);
  void clear();
  /// Visits each cell whose total is not 0, in no order.
  void forEach(auto visit) const {
    for (size_t place = 0; place < sums_.size(); ++place) {
      const size_t cell = blocks_[place / kBlock] * kBlock + place % kBlock;
      const fixed::Wide wraps = carries_.empty() ? 0 : carries_.lookup(cell);
      if (sums_[place] != 0 || wraps != 0)
        visit(cell, wraps * (fixed::Wide{1} << 64) + sums_[place]);
    }
  }

private:
  static constexpr size_t kBlock = 64;

  size_t addBlock(size_t block);
  void carry(size_t cell, int64_t wraps);

  /// For each block of cells, 1 more than its position in `blocks_`, or 0.
  std::vector<uint32_t> placeOf_;
  std::vector<size_t> blocks_;
  /// These wrap round, and `carries_` counts how often.
  std::vector<int64_t> sums_;
  llvm::DenseMap<size_t, int64_t> carries_;
};

/// What a system has added to the fields that it only adds to. Each thread has its own.
class Additions {
public:
  /// It must be empty.
  void begin(const World& world, llvm::ArrayRef<FieldId> fields);
  /// Null for a field that is written at once.
  Totals* of(FieldId field) const { return byField_[field]; }

  /// Adds all of another's, for the same fields, which it leaves empty.
  void take(Additions& other);
  void clear();
  /// Adds the totals to the world, and is then empty. Each that does not fit is an error at `site`.
  void land(World& world, Journal& journal, SiteId site);

private:
  std::vector<FieldId> fields_;
  std::vector<Totals> totals_;
  IdVector<FieldId, Totals*> byField_;
};

} // namespace bsm
