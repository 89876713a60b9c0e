#include "runtime/state/group_finder.h"

#include "runtime/stable_hash.h"

#include <algorithm>
#include <functional>

namespace bsm {
namespace {

/// A place with fewer groups is as quick to search as to index.
constexpr size_t kCrowd = 128;
constexpr size_t kSearchesForIndex = 8;

uint64_t hashOf(GroupFinder::Traits traits) {
  uint64_t hash = 0;
  for (const int64_t value : traits)
    hash = stableHash(hash, value);
  return hash >> 1; // DenseMap keeps the largest keys for itself.
}

} // namespace

GroupFinder::GroupFinder(World& world, TableId table)
    : population(*world.schema().tables[table].population), groups(world.rows(table)),
      places(world.rows(world.column(population.place).type.table())), world_(world),
      regrouped_(world.regrouped(table)) {
  for (const FieldId field : population.traits) {
    const Column& column = world.column(field);
    traits_.push_back({&column, column.type.isLink() ? &world.rows(column.type.table()) : nullptr});
  }
}

void GroupFinder::catchUp() {
  if (regrouped_.all || !regrouped_.groups.empty()) {
    forgetFound();
    if (std::exchange(regrouped_.all, false))
      crowds_.clear();
    else if (!crowds_.empty())
      llvm::for_each(regrouped_.groups, [&](Slot group) { index(group); });
    regrouped_.groups.clear();
  }
  if (places.slots * ways_ <= found_.size())
    return;
  // Ways that suited a few places would take too much room for many.
  for (; ways_ > kFewestWays && places.slots * ways_ > 8 * size_t{groups.slots}; ways_ /= 2)
    forgetFound();
  found_.resize(places.slots * ways_);
}

void GroupFinder::forgetFound() {
  if (static_cast<uint32_t>(++epoch_) == 0)
    found_.clear();
}

void GroupFinder::forEachTrait(std::span<const Slot> rows, auto visit) const {
  for (size_t trait = 0; trait < traits_.size(); ++trait) {
    const auto [column, linked] = traits_[trait];
    withCellType(column->size, [&]<typename Cell>(Cell) {
      const Cell* cells = column->cells<Cell>();
      for (size_t position = 0; position < rows.size(); ++position) {
        const int64_t value = cells[rows[position]];
        visit(position, trait, linked && !linked->has(value) ? kNoRow : value);
      }
    });
  }
}

void GroupFinder::readTraits(std::span<const Slot> of, int64_t* traits) const {
  forEachTrait(of, [=, count = traits_.size()](size_t position, size_t trait, int64_t value) {
    traits[position * count + trait] = value;
  });
}

bool GroupFinder::has(Slot group, Traits traits) const {
  bool same = true;
  forEachTrait({&group, 1}, [&](size_t, size_t trait, int64_t value) { same &= value == traits[trait]; });
  return same;
}

/// The values of one enum do not meet.
size_t GroupFinder::wayOf(Slot place, Traits traits) const {
  uint64_t mixed = 0;
  for (const int64_t value : traits)
    mixed = mixed * 11 + (value ^ (value >> 16));
  return place * ways_ + (mixed & (ways_ - 1));
}

void GroupFinder::recall(std::span<const Slot> in, Traits traits, Slot* found) const {
  const size_t count = traits_.size();
  for (size_t position = 0; position < in.size(); ++position) {
    const Found& last = found_[wayOf(in[position], traits.subspan(position * count, count))];
    found[position] = last.group * Slot{last.epoch == static_cast<uint32_t>(epoch_)};
  }
  forEachTrait({found, in.size()}, [=](size_t position, size_t trait, int64_t value) {
    found[position] *= Slot{value == traits[position * count + trait]};
  });
}

Slot GroupFinder::find(Slot place, Traits traits) {
  const Slot group = search(place, traits);
  if (group != kNoRow)
    remember(place, traits, group);
  return group;
}

void GroupFinder::remember(Slot place, Traits traits, Slot group) {
  const auto epoch = static_cast<uint32_t>(epoch_);
  const Found before = std::exchange(found_[wayOf(place, traits)], {group, epoch});
  displaced_ += before.epoch == epoch && before.group != group && groups.has(before.group);
  if (displaced_ > found_.size() / 8 && found_.size() < 2 * size_t{groups.liveCount}) {
    ways_ *= 2;
    displaced_ = 0;
    found_.assign(places.slots * ways_, {});
  }
}

Slot GroupFinder::search(Slot place, Traits traits) {
  const RowSet& residents = world_.linkedTo(population.place, place);
  const auto chunks = residents.chunks();
  const bool isCrowded = chunks.size() > 1 || (!chunks.empty() && chunks.front().size() >= kCrowd);
  if (Crowd* crowd = isCrowded ? &crowds_[place] : nullptr; crowd && ++crowd->searches > kSearchesForIndex) {
    if (crowd->room == 0) {
      crowd->room = residents.size();
      crowd->alike.clear();
      residents.forEach([&](Slot group) { crowd->alike[hashOfGroup(group)].push_back(group); });
    }
    // Only if two kinds have one hash is there more to do.
    if (const Slot first = firstWithHash(*crowd, place, hashOf(traits));
        first == kNoRow || has(first, traits))
      return first;
  }
  for (const RowSet::Chunk& chunk : chunks)
    for (const Slot group : chunk)
      if (has(group, traits))
        return group;
  return kNoRow;
}

Slot GroupFinder::firstWithHash(Crowd& crowd, Slot place, uint64_t hash) {
  const auto found = crowd.alike.find(hash);
  if (found == crowd.alike.end())
    return kNoRow;
  for (auto& heap = found->second; !heap.empty(); heap.pop_back()) {
    // A destroyed group has no place.
    if (world_.get(population.place, heap.front()) == place && hashOfGroup(heap.front()) == hash)
      return heap.front();
    std::ranges::pop_heap(heap, std::greater());
  }
  return kNoRow;
}

uint64_t GroupFinder::hashOfGroup(Slot group) const {
  llvm::SmallVector<int64_t, 8> traits(traits_.size());
  readTraits({&group, 1}, traits.data());
  return hashOf(traits);
}

void GroupFinder::index(Slot group) {
  const auto found = crowds_.find(world_.get(population.place, group));
  if (found == crowds_.end() || found->second.room == 0)
    return;
  --found->second.room;
  auto& heap = found->second.alike[hashOfGroup(group)];
  heap.push_back(group);
  std::ranges::push_heap(heap, std::greater());
}

void GroupFinder::noteCreated(Slot group) {
  // It is the first of its kind, so all that has been found still holds.
  regrouped_.groups.clear();
  catchUp();
  index(group);
}

} // namespace bsm
