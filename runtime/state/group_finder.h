#pragma once

#include "runtime/world/world.h"

#include <llvm/ADT/DenseMap.h>

namespace bsm {

/// Finds the group that movers join, in one table with a population. It remembers what it has found until a
/// rule changes a group's place or traits, which changes no result.
class GroupFinder {
public:
  /// A value for each of the population's traits, with an empty link as kNoRow.
  using Traits = std::span<const int64_t>;

  GroupFinder(World& world, TableId table);

  /// Must come before the rest whenever the world may have changed.
  void catchUp();
  /// Grows when all that it has found may be out of date.
  uint64_t epoch() const { return epoch_; }

  /// Writes the traits of one group after another.
  void readTraits(std::span<const Slot> of, int64_t* traits) const;
  /// For each of `in`, and the traits of one after another: what find() would give, or kNoRow if that is not
  /// remembered. Taken together, their loads from all over memory overlap.
  void recall(std::span<const Slot> in, Traits traits, Slot* found) const;
  /// Starts the loads that those two will need for a move.
  void prefetch(Slot source, Slot place) const {
    for (const Trait& trait : traits_)
      __builtin_prefetch(trait.column->address(source));
    __builtin_prefetch(&found_[place * ways_]);
  }
  /// The live group of lowest serial with that place and those traits, or kNoRow.
  Slot find(Slot place, Traits traits);
  /// Says that a move has destroyed a group, or has made `created` since none was found.
  void noteMove(Slot created = kNoRow);

  const Population& population;
  const Rows& groups;
  const Rows& places;

private:
  struct Trait {
    const Column* column;
    /// Null unless it is a link.
    const Rows* linked;
  };
  /// A group that was the first of its kind in that epoch.
  struct Found {
    Slot group = kNoRow;
    uint32_t epoch = 0;
  };
  /// A place with many groups.
  struct Crowd {
    size_t searches = 0;
    /// Once searches have paid for it, its groups by the hash of their traits. A list has the first of a
    /// kind last, and may hold destroyed groups.
    llvm::DenseMap<uint64_t, llvm::SmallVector<Slot, 2>> alike;
  };

  /// Calls `visit(position in rows, trait's position, value)`.
  void forEachTrait(std::span<const Slot> rows, auto visit) const;
  bool has(Slot group, Traits traits) const;
  size_t wayOf(Slot place, Traits traits) const;
  uint64_t columnsVersion();
  Slot search(Slot place, Traits traits);
  llvm::SmallVector<Slot, 2>& alikeIn(Crowd& crowd, Slot group) const;
  void remember(Slot place, Traits traits, Slot group);

  World& world_;
  llvm::SmallVector<Trait, 4> traits_;
  uint64_t columnsVersion_ = 0;
  uint64_t linkedVersion_ = 0;
  uint64_t epoch_ = 1;
  /// `ways_` for each place, picked by the traits. They double while kinds keep taking one another's.
  std::vector<Found> found_;
  size_t ways_ = 4;
  size_t displaced_ = 0;
  llvm::DenseMap<Slot, Crowd> crowds_;
};

} // namespace bsm
