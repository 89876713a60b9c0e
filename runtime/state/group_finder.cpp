#include "runtime/state/group_finder.h"

#include "runtime/stable_hash.h"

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
      places(world.rows(world.column(population.place).type.table())), world_(world) {
  for (const FieldId field : population.traits) {
    const Column& column = world.column(field);
    traits_.push_back({&column, column.type.isLink() ? &world.rows(column.type.table()) : nullptr});
  }
}

uint64_t GroupFinder::columnsVersion() {
  uint64_t version = world_.version(population.place);
  for (const FieldId field : population.traits)
    version += world_.version(field);
  return version;
}

void GroupFinder::catchUp() {
  // Groups become alike when the rows that their traits link to are destroyed.
  uint64_t linked = 0;
  for (const Trait& trait : traits_)
    linked += trait.linked ? trait.linked->version : 0;
  if (const uint64_t columns = columnsVersion(); columns != columnsVersion_ || linked != linkedVersion_) {
    columnsVersion_ = columns;
    linkedVersion_ = linked;
    crowds_.clear();
    if (static_cast<uint32_t>(++epoch_) == 0)
      found_.clear();
  }
  found_.resize(std::max(found_.size(), places.slots * ways_));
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
    if (crowd->alike.empty())
      for (const RowSet::Chunk& chunk : llvm::reverse(chunks))
        for (const Slot group : llvm::reverse(chunk))
          alikeIn(*crowd, group).push_back(group);
    auto& alike = crowd->alike[hashOf(traits)];
    while (!alike.empty() && !groups.has(alike.back()))
      alike.pop_back();
    const auto first = std::find_if(alike.rbegin(), alike.rend(),
                                    [&](Slot group) { return groups.has(group) && has(group, traits); });
    return first == alike.rend() ? kNoRow : *first;
  }
  for (const RowSet::Chunk& chunk : chunks)
    for (const Slot group : chunk)
      if (has(group, traits))
        return group;
  return kNoRow;
}

llvm::SmallVector<Slot, 2>& GroupFinder::alikeIn(Crowd& crowd, Slot group) const {
  llvm::SmallVector<int64_t, 8> traits(traits_.size());
  readTraits({&group, 1}, traits.data());
  return crowd.alike[hashOf(traits)];
}

void GroupFinder::noteMove(Slot created) {
  columnsVersion_ = columnsVersion();
  catchUp();
  const auto crowd = crowds_.find(world_.get(population.place, created));
  // None of those that it goes before is alike.
  if (crowd != crowds_.end() && !crowd->second.alike.empty())
    alikeIn(crowd->second, created).push_back(created);
}

} // namespace bsm
