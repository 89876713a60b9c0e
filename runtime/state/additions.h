#pragma once

#include "runtime/state/journal.h"
#include "runtime/world/world.h"

#include <llvm/ADT/ArrayRef.h>

namespace bsm {

/// Exact totals for the cells of one field. Memory and time go only to the blocks of cells that are added to.
class Totals {
public:
  /// Makes room for that many cells. It must be empty. If it expects as many additions as cells, it takes all
  /// the blocks at once, which makes each addition quicker.
  void resize(size_t cells, size_t additions);

  /// `forEach(add)` is to call `add(cell, amount)` for each addition.
  [[gnu::always_inline]] void addAll(auto forEach) {
    if (hasAllBlocks_)
      return forEach(
          [this, sums = sums_.data()](size_t cell, int64_t amount) { addTo(sums[cell], cell, amount); });
    forEach(
        [this](size_t cell, int64_t amount) { addTo(sumsOf(cell / kBlock)[cell % kBlock], cell, amount); });
  }
  void add(size_t cell, int64_t amount) {
    addAll([=](auto addOne) { addOne(cell, amount); });
  }

  /// Adds all of another's, which it leaves empty.
  void take(Totals& other);
  void clear();
  static constexpr size_t kBlock = 64;
  using Block = std::span<const int64_t, kBlock>;
  /// Calls `visit(first cell, sums)`, in no order. Unless hasWrapped(), the sums are the totals.
  void forEachBlock(auto visit) const {
    for (size_t place = 0; place < blocks_.size(); ++place)
      visit(blocks_[place] * kBlock, Block(&sums_[place * kBlock], kBlock));
  }
  bool hasWrapped() const { return !carries_.empty(); }
  fixed::Wide totalOf(size_t cell, int64_t sum) const {
    return carries_.lookup(cell) * (fixed::Wide{1} << 64) + sum;
  }

private:
  int64_t* sumsOf(size_t block) {
    const size_t place = placeOf_[block] != 0 ? placeOf_[block] : addBlock(block);
    return &sums_[(place - 1) * kBlock];
  }
  void addTo(int64_t& sum, size_t cell, int64_t amount) {
    if (__builtin_add_overflow(sum, amount, &sum)) [[unlikely]]
      carry(cell, amount < 0 ? -1 : 1);
  }
  size_t addBlock(size_t block);
  void carry(size_t cell, int64_t wraps);

  /// For each block of cells, 1 more than its position in `blocks_`, or 0.
  std::vector<uint32_t> placeOf_;
  std::vector<size_t> blocks_;
  /// These wrap round, and `carries_` counts how often.
  std::vector<int64_t> sums_;
  llvm::DenseMap<size_t, int64_t> carries_;
  /// In order, so that `sums_` is by cell.
  bool hasAllBlocks_ = false;
};

/// What a system has added to the fields that it only adds to. Each thread has its own.
class Additions {
public:
  /// It must be empty. `rows` is how many are likely to add before it is next emptied.
  void begin(const World& world, llvm::ArrayRef<FieldId> fields, size_t rows = 0);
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
