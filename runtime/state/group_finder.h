#pragma once

#include "runtime/world/world.h"

#include <llvm/ADT/DenseMap.h>

namespace bsm {

/// Finds the group that movers join, in one table with a population. A search takes constant time, spread
/// over the changes to groups. What it remembers changes no result.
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
  /// In place of catchUp(), when all that has happened is that a group was made since none was found.
  void noteCreated(Slot group);

  const Population& population;
  const Rows& groups;
  const Rows& places;

private:
  static constexpr size_t kFewestWays = 4;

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
    /// Once searches have paid for it, its groups by the hash of their traits. Each is a heap with the lowest
    /// first, and may hold groups that have since been destroyed or changed.
    llvm::DenseMap<uint64_t, llvm::SmallVector<Slot, 2>> alike;
    /// How many more it takes before it is better made anew.
    size_t room = 0;
  };

  /// Calls `visit(position in rows, trait's position, value)`.
  void forEachTrait(std::span<const Slot> rows, auto visit) const;
  bool has(Slot group, Traits traits) const;
  size_t wayOf(Slot place, Traits traits) const;
  void forgetFound();
  Slot search(Slot place, Traits traits);
  /// The first group in a crowded place whose traits have that hash.
  Slot firstWithHash(Crowd& crowd, Slot place, uint64_t hash);
  uint64_t hashOfGroup(Slot group) const;
  /// Puts a group that is new or has changed in the index of its place, if that has one.
  void index(Slot group);
  void remember(Slot place, Traits traits, Slot group);

  const World& world_;
  Regrouped& regrouped_;
  llvm::SmallVector<Trait, 4> traits_;
  uint64_t epoch_ = 1;
  /// `ways_` for each place, picked by the traits. They double while kinds keep taking one another's.
  std::vector<Found> found_;
  size_t ways_ = kFewestWays;
  size_t displaced_ = 0;
  llvm::DenseMap<Slot, Crowd> crowds_;
};

} // namespace bsm
