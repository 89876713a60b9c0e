#include "runtime/state/moves.h"

#include <llvm/Support/MathExtras.h>

namespace bsm {
namespace {

/// Requests are taken this many at a time, so that their loads from all over memory overlap.
constexpr size_t kAtOnce = 64;

/// Applies requests for one table.
class Mover {
public:
  Mover(GameState& state, Journal& journal, TableId table)
      : state_(state), world_(state.world), journal_(journal), table_(table),
        finder_(*state.groupFinders[table]), population_(finder_.population),
        size_(world_.column(population_.size)) {
    const auto add = [&](FieldId field) { shares_.push_back({field, &world_.column(field)}); };
    llvm::for_each(population_.averages, add);
    add(population_.size);
    llvm::for_each(population_.sums, add);
    finder_.catchUp();
  }

  /// Applies some from `first` on, which is of this table, and gives the first that it has not.
  size_t applySome(const MoveQueue& queue, size_t first) {
    std::array<Slot, kAtOnce> sources;
    std::array<Slot, kAtOnce> places;
    std::array<Slot, kAtOnce> targets;
    size_t count = 0;
    for (; count < std::min(kAtOnce, queue.size() - first); ++count) {
      const MoveRequest& request = queue.request(first + count);
      if (request.table != table_)
        break;
      sources[count] = request.source;
      places[count] = request.place;
    }
    const size_t width = population_.traits.size();
    traits_.resize_for_overwrite(count * width);
    finder_.readTraits({sources.data(), count}, traits_.data());
    for (size_t each = 0; queue.hasTraits() && each < count; ++each)
      changeTraits(traits_.data() + each * width, queue.traits(first + each));
    finder_.recall({places.data(), count}, traits_, targets.data());
    for (const Slot target : std::span(targets).first(count))
      prefetchShares(target);

    const uint64_t epoch = finder_.epoch();
    size_t done = 0;
    for (; done < count && finder_.epoch() == epoch; ++done) {
      if (const size_t ahead = first + done + kAtOnce;
          ahead < queue.size() && queue.request(ahead).table == table_) {
        prefetchShares(queue.request(ahead).source);
        finder_.prefetch(queue.request(ahead).source, queue.request(ahead).place);
      }
      apply(queue.request(first + done), {traits_.data() + done * width, width}, targets[done]);
    }
    return first + done;
  }

private:
  /// A field that a move changes, and what it is to be in the two groups.
  struct Share {
    FieldId field;
    const Column* column;
    int64_t source = 0;
    int64_t target = 0;

    int64_t of(Slot group) const { return column->cells<int64_t>()[group]; }
  };

  void prefetchShares(Slot group) const {
    for (const Share& share : shares_)
      __builtin_prefetch(share.column->cells<int64_t>() + group);
  }

  int64_t sizeOf(Slot group) const { return peopleIn(size_.cells<int64_t>()[group]); }

  void changeTraits(int64_t* traits, std::span<const TraitChange> changes) const {
    for (const TraitChange& change : changes) {
      const Type type = world_.column(change.trait).type;
      const bool isEmpty = type.isLink() && !world_.rows(type.table()).isLive(change.value);
      for (const auto& [position, trait] : llvm::enumerate(population_.traits))
        if (trait == change.trait)
          traits[position] = isEmpty ? kNoRow : change.value;
    }
  }

  /// `target` is the group to join, unless it is not live.
  void apply(const MoveRequest& request, GroupFinder::Traits traits, Slot target) {
    const int64_t size = sizeOf(request.source);
    const int64_t moved = std::min(request.people, size);
    MoveTotals& totals = journal_.report.moves;
    totals.shortfall = llvm::SaturatingAdd<uint64_t>(totals.shortfall, request.people - moved);
    if (moved == 0 || !faultOf(request, finder_).empty())
      return;

    if (!finder_.groups.has(target))
      target = finder_.find(request.place, traits);
    if (target == request.source)
      return;
    const auto source = [&] { return RowRef{table_, finder_.groups.serials[request.source]}; };
    if (target == kNoRow && moved < size)
      if (const std::optional<ErrorKind> limit = state_.limitOnNewRow(table_))
        return journal_.limitError(*limit, request.site, source(), state_.limits());
    if (!planShares(request.source, target, moved, size))
      return journal_.error(ErrorKind::Arithmetic, request.site, source(), kJoinOverflows);

    if (target == kNoRow)
      target = createGroup(request, traits);
    for (const Share& share : shares_) {
      // A mod can make a trait of such a field.
      if (share.column->isKey) [[unlikely]] {
        world_.set(share.field, request.source, share.source);
        world_.set(share.field, target, share.target);
        finder_.catchUp();
        continue;
      }
      int64_t* cells = (share.column->open ? *share.column : world_.open(share.field)).cells<int64_t>();
      cells[request.source] = share.source;
      cells[target] = share.target;
    }
    if (moved == size) {
      state_.destroy(table_, request.source);
      finder_.catchUp();
    }
    totals.people = llvm::SaturatingAdd<uint64_t>(totals.people, moved);
  }

  /// False on overflow. A target of kNoRow holds 0, as a new group must.
  bool planShares(Slot source, Slot target, int64_t moved, int64_t size) {
    const auto hand = [&](Share& share, int64_t amount) {
      const fixed::Result joined = fixed::add({share.of(target)}, {amount});
      share.source = share.of(source) - amount;
      share.target = joined.value_or(Fixed()).raw;
      return joined.has_value();
    };
    const std::span averages = std::span(shares_).first(population_.averages.size());
    for (Share& share : averages) {
      share.source = share.of(source);
      share.target =
          joinedAverage(share.column->type, share.of(source), moved, share.of(target), sizeOf(target));
    }
    bool fits = hand(shares_[averages.size()], Fixed::whole(moved).raw);
    for (Share& share : llvm::drop_begin(shares_, averages.size() + 1))
      fits &= hand(share, partThatMoves(share.column->type, share.of(source), moved, size));
    return fits;
  }

  [[gnu::noinline]] Slot createGroup(const MoveRequest& request, GroupFinder::Traits traits) {
    const Slot group = world_.create(table_);
    for (const FieldId field : world_.schema().tables[table_].fields) {
      if (world_.column(field).isKeyed())
        world_.forEachKey(field, [&](uint32_t key) {
          world_.set(field, group, key, world_.get(field, request.source, key));
        });
      else if (field != population_.place)
        world_.set(field, group, world_.get(field, request.source));
    }
    world_.set(population_.place, group, request.place);
    for (const auto& [trait, value] : llvm::zip_first(population_.traits, traits))
      world_.set(trait, group, value);
    finder_.noteCreated(group);
    return group;
  }

  GameState& state_;
  World& world_;
  Journal& journal_;
  const TableId table_;
  GroupFinder& finder_;
  const Population& population_;
  const Column& size_;
  /// The averages, the size, then the sums.
  llvm::SmallVector<Share, 8> shares_;
  /// Those that the requests in hand want, of one after another.
  llvm::SmallVector<int64_t, 2 * kAtOnce> traits_;
};

} // namespace

void applyMoves(GameState& state, Journal& journal, std::span<const MoveQueue> queues) {
  for (const MoveQueue& queue : queues)
    for (size_t next = 0; next < queue.size();)
      next = Mover(state, journal, queue.request(next).table).applySome(queue, next);
}

} // namespace bsm
