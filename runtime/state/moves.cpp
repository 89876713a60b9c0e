#include "runtime/state/moves.h"

#include "runtime/stable_hash.h"

#include <llvm/Support/MathExtras.h>

#include <list>
#include <unordered_map>

namespace bsm {
namespace {

class Mover {
public:
  /// With `indexCrowds`, nothing but this Mover may change the world while it lives.
  Mover(GameState& state, Journal& journal, bool indexCrowds)
      : state_(state), world_(state.world), journal_(journal), indexCrowds_(indexCrowds) {}

  void apply(const MoveRequest& request, std::span<const TraitChange> changes) {
    table_ = request.table;
    population_ = &*world_.schema().tables[table_].population;
    const int64_t size = sizeOf(request.source);
    const int64_t moved = std::min(request.people, size);
    MoveTotals& totals = journal_.report.moves;
    totals.shortfall = llvm::SaturatingAdd<uint64_t>(totals.shortfall, request.people - moved);
    if (moved == 0 || !faultOf(request, world_).empty())
      return;

    chooseTraits(request.source, changes);
    Slot target = findGroup(request.place);
    if (target == request.source)
      return;
    if (target == kNoRow && moved < size && state_.isFull(table_))
      return journal_.limitError(ErrorKind::TableRows, request.site, state_.limits());
    if (!planWrites(request.source, target, moved, size))
      return journal_.error(ErrorKind::Arithmetic, request.site,
                            "a field of the group joined would overflow");

    if (target == kNoRow)
      target = createGroup(request);
    for (const Write& write : writes_) {
      const Column& column =
          world_.column(write.field).open ? world_.column(write.field) : world_.open(write.field);
      column.cells<int64_t>()[request.source] = write.source;
      column.cells<int64_t>()[target] = write.target;
    }
    if (moved == size)
      state_.destroy(table_, request.source);
    totals.people = llvm::SaturatingAdd<uint64_t>(totals.people, moved);
  }

  /// A request needs a chain of loads from all over memory. Each `stage` starts those that the one before it
  /// allows.
  void prefetch(const MoveRequest& request, int stage) const {
    const Population& population = *world_.schema().tables[request.table].population;
    const auto cellsOf = [&](Slot group) {
      const auto cell = [&](FieldId field) {
        const Column& column = world_.column(field);
        __builtin_prefetch(column.cells<char>() + group * cellSize(column.type));
      };
      cell(population.size);
      for (const std::vector<FieldId>* fields : {&population.traits, &population.sums, &population.averages})
        llvm::for_each(*fields, cell);
    };
    const RowSet& groups = world_.linkedTo(population.place, request.place);
    if (stage == 0) {
      cellsOf(request.source);
      __builtin_prefetch(&groups);
    } else if (const auto chunks = groups.chunks(); !chunks.empty()) {
      if (stage == 1)
        __builtin_prefetch(chunks.front().data());
      else
        llvm::for_each(llvm::ArrayRef(chunks.front()).take_front(3), cellsOf);
    }
  }

private:
  /// A place with more groups than this gets an index by traits.
  static constexpr size_t kCrowd = 256;
  /// Groups by the hash of their traits. Each list ascends, and may hold destroyed groups.
  using Crowd = std::unordered_map<uint64_t, std::list<Slot>>;

  /// What a field is in the two groups after a move.
  struct Write {
    FieldId field;
    int64_t source;
    int64_t target;
  };

  int64_t number(FieldId field, Slot group) const { return world_.column(field).cells<int64_t>()[group]; }
  int64_t traitOf(FieldId field, Slot group) const {
    const Column& column = world_.column(field);
    return column.type.isLink() ? world_.get(field, group) : column.get(group);
  }
  int64_t sizeOf(Slot group) const {
    return std::max<int64_t>(0, Fixed{number(population_->size, group)}.toInteger());
  }

  void chooseTraits(Slot source, std::span<const TraitChange> changes) {
    traits_.clear();
    for (const FieldId trait : population_->traits) {
      TraitChange& wanted = traits_.emplace_back() = {trait, traitOf(trait, source)};
      const Type type = world_.column(trait).type;
      for (const TraitChange& change : changes)
        if (change.trait == trait)
          wanted.value =
              type.isLink() && !world_.rows(type.table()).isLive(change.value) ? kNoRow : change.value;
    }
  }

  bool hasTraits(Slot group) const {
    return std::ranges::all_of(
        traits_, [&](const TraitChange& each) { return traitOf(each.trait, group) == each.value; });
  }

  /// Leaves out links to groups, which a move can empty.
  uint64_t hashTraits(auto valueOf) const {
    uint64_t hash = 0;
    for (const TraitChange& each : traits_)
      if (const Type type = world_.column(each.trait).type;
          !type.isLink() || !world_.schema().tables[type.table()].population)
        hash = stableHash(hash, valueOf(each));
    return hash;
  }

  void addToCrowd(Crowd& crowd, Slot group) const {
    crowd[hashTraits([&](const TraitChange& each) { return world_.get(each.trait, group); })].push_back(
        group);
  }

  Slot findGroup(Slot place) {
    const RowSet& groups = world_.linkedTo(population_->place, place);
    const auto chunks = groups.chunks();
    if (indexCrowds_ && !chunks.empty() && (chunks.size() > 1 || chunks.front().size() > kCrowd))
      return findInCrowd(place, groups);
    for (const RowSet::Chunk& chunk : chunks)
      for (const Slot group : chunk)
        if (hasTraits(group))
          return group;
    return kNoRow;
  }

  Slot findInCrowd(Slot place, const RowSet& groups) {
    const auto [found, isNew] = crowds_.try_emplace({table_, place});
    Crowd& crowd = found->second;
    if (isNew)
      groups.forEach([&](Slot group) { addToCrowd(crowd, group); });
    std::list<Slot>& alike = crowd[hashTraits([](const TraitChange& each) { return each.value; })];
    const Rows& rows = world_.rows(table_);
    while (!alike.empty() && !rows.isLive(alike.front()))
      alike.pop_front();
    const auto first =
        std::ranges::find_if(alike, [&](Slot group) { return rows.isLive(group) && hasTraits(group); });
    return first == alike.end() ? kNoRow : *first;
  }

  int64_t cut(FieldId field, Fixed value) const {
    return world_.column(field).type.kind == Type::Kind::Int ? fixed::truncate(value).raw : value.raw;
  }

  /// False on overflow. A target of kNoRow holds 0, as a new group must.
  bool planWrites(Slot source, Slot target, int64_t moved, int64_t size) {
    writes_.clear();
    const auto hand = [&](FieldId field, int64_t share) {
      const fixed::Result joined = fixed::add({number(field, target)}, {share});
      if (joined)
        writes_.emplace_back() = {field, number(field, source) - share, joined->raw};
      return joined.has_value();
    };
    const int64_t there = sizeOf(target);
    for (const FieldId field : population_->averages) {
      const fixed::Wide total =
          fixed::Wide{number(field, target)} * there + fixed::Wide{number(field, source)} * moved;
      writes_.push_back({field, number(field, source), cut(field, *fixed::narrow(total / (there + moved)))});
    }
    return hand(population_->size, Fixed::whole(moved).raw) &&
           std::ranges::all_of(population_->sums, [&](FieldId field) {
             return hand(field, cut(field, *fixed::scale(number(field, source), moved, size)));
           });
  }

  Slot createGroup(const MoveRequest& request) {
    const Slot group = world_.create(table_);
    for (const FieldId field : world_.schema().tables[table_].fields)
      if (field != population_->place)
        world_.set(field, group, world_.get(field, request.source));
    world_.set(population_->place, group, request.place);
    for (const TraitChange& each : traits_)
      world_.set(each.trait, group, each.value);
    if (const auto crowd = crowds_.find({table_, request.place}); crowd != crowds_.end())
      addToCrowd(crowd->second, group);
    return group;
  }

  GameState& state_;
  World& world_;
  Journal& journal_;
  const bool indexCrowds_;
  std::map<std::pair<TableId, Slot>, Crowd> crowds_;

  // Of the request in hand.
  TableId table_;
  const Population* population_ = nullptr;
  llvm::SmallVector<TraitChange, 4> traits_;
  llvm::SmallVector<Write, 8> writes_;
};

} // namespace

std::string_view faultOf(const MoveRequest& request, const World& world) {
  const FieldId place = world.schema().tables[request.table].population->place;
  if (!world.rows(request.table).isLive(request.source))
    return kSourceIsGone;
  if (!world.rows(world.column(place).type.table()).isLive(request.place))
    return "the place to move to is empty";
  return request.people < 0 ? "the amount to move is negative" : "";
}

void MoveQueue::add(const MoveRequest& request, std::span<const TraitChange> traits) {
  requests_.push_back(request);
  for (const TraitChange& change : traits)
    traits_.push_back(change);
  traitStarts_.push_back(traits_.size());
}

void MoveQueue::truncate(size_t size) {
  requests_.resize(size);
  traitStarts_.resize(size + 1);
  traits_.resize(traitStarts_.back());
}

std::span<const TraitChange> MoveQueue::traits(size_t position) const {
  return std::span(traits_).subspan(traitStarts_[position],
                                    traitStarts_[position + 1] - traitStarts_[position]);
}

void applyMove(GameState& state, Journal& journal, const MoveRequest& request,
               std::span<const TraitChange> traits) {
  Mover(state, journal, /*indexCrowds=*/false).apply(request, traits);
}

void applyMoves(GameState& state, Journal& journal, std::span<const MoveQueue> queues) {
  Mover mover(state, journal, /*indexCrowds=*/true);
  constexpr size_t kLead = 4;
  for (const MoveQueue& queue : queues) {
    for (size_t position = 0; position < queue.size(); ++position) {
      for (int stage = 0; stage < 3; ++stage)
        if (const size_t ahead = position + kLead * (3 - stage); ahead < queue.size())
          mover.prefetch(queue.request(ahead), stage);
      mover.apply(queue.request(position), queue.traits(position));
    }
  }
}

} // namespace bsm
