// Scans inside a batch, and work that is done once for each parent row.

#include "runtime/batch/executor.h"

#include <llvm/Support/SaveAndRestore.h>

namespace bsm {
namespace {

/// With kSafeSum, keeps the true running number of nested sums from overflowing unseen.
constexpr unsigned kDeepestFold = 6;

} // namespace

/// Runs a Fold by laying the members of all active lanes end to end, in groups of lanes of their own.
class Executor::Folder {
public:
  Folder(Executor& executor, Frame& outer, const Instruction& start, const Region& region)
      : executor_(executor), outer_(outer), start_(start), region_(region), members_(executor.pool_.take()),
        owners_(executor.pool_.take()), charges_(executor.counter(outer.group.members, outer.group.count)) {}

  void run() {
    const World& world = executor_.world_;
    const CollectionId id(start_.x);
    const Collection& collection = world.schema().collections[id];
    const Rows& rows = world.rows(collection.members);
    const Values owners = outer_.registers[start_.b];
    const double average = collection.kind == Collection::Kind::Table
                               ? rows.liveCount
                               : rows.liveCount / (world.rows(collection.owner).liveCount + 1.0);
    repeats_ = outer_.group.repeats * std::max(1.0, outer_.active.count() * average / kLanes);

    llvm::SmallVector<std::pair<size_t, Cursor>, 0> walks;
    walks.reserve(outer_.active.count());
    outer_.active.forEach([&](size_t lane) { walks.emplace_back(lane, Cursor(world, id, owners[lane])); });
    // A scan that can end early takes a few members of each lane, then twice as many, so that little is
    // wasted.
    for (size_t quota = region_.exits ? 4 : SIZE_MAX; !walks.empty();
         quota = llvm::SaturatingAdd(quota, quota)) {
      llvm::erase_if(walks, [&](auto& walk) { return !take(walk.first, walk.second, rows, quota); });
      flush();
    }
    if (sums_)
      executor_.addToSum(outer_, start_.c, {sums_.get()});
  }

private:
  /// The members of one outer lane, in the lanes up to `end`.
  struct Segment {
    size_t owner;
    size_t end;
  };

  /// Gives whether the lane may have more.
  bool take(size_t lane, Cursor& cursor, const Rows& rows, size_t quota) {
    while (outer_.active.has(lane) && executor_.job_.fuel >= 0) {
      if (quota == 0)
        return true;
      const Cursor::Run run = cursor.peek(std::min(quota, kLanes - count_));
      if (run.count == 0)
        break;
      cursor.skip(run.count);
      quota -= run.count;
      int64_t* to = members_.get() + count_;
      if (run.slots && !rows.hasGaps()) {
        to = std::copy_n(run.slots, run.count, to);
      } else {
        for (size_t position = 0; position < run.count; ++position)
          to += rows.isLive(*to = run[position]);
      }
      count_ = to - members_.get();
      segments_.push_back({lane, count_});
      if (count_ == kLanes)
        flush();
    }
    return false;
  }

  /// Gives each member the outer lane's value.
  void spread(Frame& inner, Lanes& to, Values from) {
    if (!from.cells)
      return setUniform(to, from.uniform);
    int64_t* cells = executor_.writable(to, count_, /*keep=*/false);
    executor_.kernels_.gather(cells, from.cells, sizeof(int64_t), owners_.get(), inner.active, count_);
  }

  void flush() {
    if (count_ == 0)
      return segments_.clear();
    const Group& parent = outer_.group;
    Group group{Group::Kind::Members, count_, repeats_, parent.depth + 1};
    Frame inner = executor_.makeFrame(group, outer_.function, Mask::range(0, count_));
    std::fill_n(members_.get() + count_, -count_ % kWordLanes, kNoRow);
    inner.registers[start_.a].cells = members_.get();
    inner.sum = start_.c;

    Lanes origins{{owners_.get()}};
    if (!region_.inputs.empty() || region_.readsNames) {
      size_t begin = 0;
      for (const Segment& segment : segments_)
        std::fill(&owners_[std::exchange(begin, segment.end)], &owners_[segment.end], segment.owner);
      std::fill_n(owners_.get() + count_, -count_ % kWordLanes, 0);
      if (parent.origins)
        spread(inner, origins, {parent.origins});
      group.origins = parent.kind == Group::Kind::Batch || parent.origins ? origins.cells : nullptr;
    }
    for (const Register input : region_.inputs) {
      spread(inner, inner.registers[input], outer_.registers[input]);
      inner.registers[input].isOwnRow = outer_.registers[input].isOwnRow && group.origins;
    }
    executor_.job_.fuel -= count_;
    executor_.run(inner, region_.begin, region_.end);
    collect(inner);
    segments_.clear();
    count_ = 0;
  }

  void collect(const Frame& inner) {
    const Mask stopped = Mask::range(0, count_) - inner.active;
    const Values shares = inner.registers[start_.c];
    const int64_t* nested = inner.group.members.get();
    const int64_t most = executor_.state_.limits().scan;
    int64_t* sums =
        shares.cells || shares.uniform != 0 ? executor_.counter(sums_, outer_.group.count) : nullptr;
    size_t stop = stopped.next(0);
    size_t begin = 0;
    for (const auto [owner, segmentEnd] : segments_) {
      const size_t first = std::exchange(begin, segmentEnd);
      if (!outer_.active.has(owner))
        continue;
      if (stop < first)
        stop = stopped.next(first);
      const size_t end = std::min(segmentEnd, stop + 1);
      charges_[owner] += end - first;
      for (size_t lane = first; nested && lane < end; ++lane)
        charges_[owner] += nested[lane];
      uint64_t unsafe = 0;
      if (sums) {
        uint64_t sum = sums[owner];
        for (size_t lane = first; lane < end; ++lane)
          unsafe |= excessOf(sum += shares[lane]);
        sums[owner] = sum;
      }
      const bool faults = unsafe != 0 || charges_[owner] > most;
      if (faults || stop < end)
        leave(inner, owner, faults ? kLanes : stop);
    }
  }

  /// The outer lane goes where the member in `lane` has jumped, or else is deferred.
  void leave(const Frame& inner, size_t owner, size_t lane) {
    Mask one;
    one.add(owner);
    for (const auto& [target, lanes] : inner.parked)
      if (lane < kLanes && lanes.has(lane))
        return park(outer_, target, one);
    defer(outer_, one);
  }

  Executor& executor_;
  Frame& outer_;
  const Instruction& start_;
  const Region& region_;
  double repeats_ = 1;
  size_t count_ = 0;
  const Buffer members_;
  /// The outer lane of each member.
  const Buffer owners_;
  llvm::SmallVector<Segment, 0> segments_;
  /// By outer lane.
  int64_t* const charges_;
  Buffer sums_;
};

void Executor::fold(Frame& frame, const Instruction& start) {
  const Region& region = regionOf(frame.function, &start);
  if (!region.isPure || frame.group.depth >= kDeepestFold)
    return defer(frame, frame.active);
  if (region.isClosed && !region.exits &&
      bundle_.schema.collections[CollectionId(start.x)].kind == Collection::Kind::Linked) {
    // One pass over the members' columns saves a cache miss for each member, which is most of a short body's
    // time. It is also one thread's work, so a long body gets it only if owners come up again.
    constexpr size_t kShortBody = 16;
    if (const Memo* memo = memoOf(frame, start, region.end - region.begin <= kShortBody ? 0.3 : 2)) {
      const Lanes sums = recall(frame, *memo, frame.registers[start.b]);
      return addToSum(frame, start.c, sums);
    }
  }
  Folder(*this, frame, start, region).run();
}

void Executor::addToSum(Frame& frame, Register sum, Values share) {
  const Values before = frame.registers[sum];
  defer(frame, kernels_.compute(Opcode::Add, target(frame, sum), before, share, frame.active));
}

bool Executor::hoist(Frame& frame, const Instruction& start) {
  const Memo* memo = regionOf(frame.function, &start).isClosed ? memoOf(frame, start, 2) : nullptr;
  if (memo)
    frame.registers[start.a] = recall(frame, *memo, frame.registers[start.b]);
  return memo != nullptr;
}

/// Makes it if each row is expected to be asked for `worthPerRow` times.
const Executor::Memo* Executor::memoOf(Frame& frame, const Instruction& start, double worthPerRow) {
  if (const auto found = memos_.find(&start); found != memos_.end())
    return found->second.isUsable ? &found->second : nullptr;
  const Rows& rows = world_.rows(typeOf(frame, start.b).table());
  if (frame.active.count() * frame.group.repeats < worthPerRow * rows.slots ||
      frame.group.depth >= kDeepestFold)
    return nullptr;
  Memo& memo = memos_[&start];
  memo.values.resize(rows.slots + kWordLanes);
  const llvm::SaveAndRestore ownFuel(job_.fuel, job_.memoFuel);
  memo.isUsable = start.op == Opcode::Fold ? sweep(frame, start, memo) : tabulate(frame, start, memo);
  return memo.isUsable ? &memo : nullptr;
}

bool Executor::runOnTable(const Frame& outer, const Instruction& start, Register row,
                          llvm::function_ref<bool(Frame&, Slot)> collect) {
  const Region& region = regionOf(outer.function, &start);
  const TableId table = typeOf(outer, row).table();
  const Slot slots = world_.rows(table).slots;
  const bool isFold = start.op == Opcode::Fold;
  // A Hoist's row may be empty, so it starts with a group for kNoRow alone.
  for (Slot first = isFold ? 1 : kNoRow, count = 0; first < slots; first += count) {
    count = first == kNoRow ? 1 : std::min<size_t>(kLanes, slots - first);
    Group group{Group::Kind::Table, count, first == kNoRow ? 0 : static_cast<double>(slots) / count,
                outer.group.depth + 1};
    Frame frame = makeFrame(group, outer.function, Mask::range(0, count));
    const Mask live = loadRows(frame.registers[row], table, {nullptr, first, count});
    if (isFold) {
      frame.active = live;
      frame.sum = start.c;
    }
    run(frame, region.begin, region.end);
    if (job_.fuel < 0 || !collect(frame, first))
      return false;
  }
  return true;
}

bool Executor::sweep(const Frame& outer, const Instruction& start, Memo& memo) {
  const Collection& collection = bundle_.schema.collections[CollectionId(start.x)];
  const Rows& owners = world_.rows(collection.owner);
  const Slot* links = world_.column(collection.link).cells<Slot>();
  memo.members.resize(memo.values.size());
  memo.hasValues = memo.hasFaults = true;
  const bool swept = runOnTable(outer, start, start.a, [&](Frame& frame, Slot first) {
    const size_t count = frame.group.count;
    const Slot* ownerOf = links + first;
    const int64_t* shares = writable(frame.registers[start.c], count, /*keep=*/true);
    auto* sums = reinterpret_cast<uint64_t*>(memo.values.data());
    uint64_t unsafe = 0;
    for (size_t lane = 0; lane < count; ++lane)
      unsafe |= excessOf(sums[ownerOf[lane]] += shares[lane]);
    if (const int64_t* nested = frame.group.members.get())
      for (size_t lane = 0; lane < count; ++lane)
        memo.members[ownerOf[lane]] += nested[lane];
    frame.group.deferred.forEach([&](size_t lane) {
      memo.outcomes.resize(memo.values.size());
      memo.outcomes[ownerOf[lane]] = owners.isLive(ownerOf[lane]) ? Memo::kDeferred : 0;
    });
    return unsafe == 0;
  });
  for (Slot owner = 0; owner < owners.slots; ++owner) {
    if (owners.isLive(owner))
      memo.members[owner] += world_.linkedTo(collection.link, owner).size();
    else
      memo.values[owner] = memo.members[owner] = 0;
  }
  return swept;
}

bool Executor::tabulate(const Frame& outer, const Instruction& start, Memo& memo) {
  return runOnTable(outer, start, start.b, [&](Frame& frame, Slot first) {
    const size_t count = frame.group.count;
    std::copy_n(writable(frame.registers[start.a], count, /*keep=*/true), count, &memo.values[first]);
    if (frame.group.members) {
      memo.members.resize(memo.values.size());
      std::copy_n(frame.group.members.get(), count, &memo.members[first]);
    }
    const auto mark = [&](const Mask& lanes, size_t outcome) {
      if (lanes.any())
        memo.outcomes.resize(memo.values.size());
      lanes.forEach([&](size_t lane) { memo.outcomes[first + lane] = outcome; });
    };
    mark(frame.group.deferred, Memo::kDeferred);
    for (const auto& [target, lanes] : frame.parked) {
      if (!llvm::is_contained(memo.exits, target))
        memo.exits.push_back(target);
      mark(lanes, llvm::find(memo.exits, target) - memo.exits.begin() + 1);
    }
    memo.hasFaults |= frame.group.deferred.any();
    memo.hasValues |= std::any_of(&memo.values[first], &memo.values[first + count], std::identity());
    return memo.exits.size() < Memo::kDeferred;
  });
}

Executor::Lanes Executor::recall(Frame& frame, const Memo& memo, const Lanes& rows) {
  Lanes found;
  if (!memo.members.empty()) {
    gather(frame, found, memo.members.data(), sizeof(int64_t), rows);
    int64_t* charges = counter(frame.group.members, frame.group.count);
    defer(frame, kernels_.compute(Opcode::Add, charges, {charges}, found, frame.active));
    defer(frame, compare(Opcode::IfLess, {nullptr, static_cast<int64_t>(state_.limits().scan)}, {charges},
                         frame.active));
  }
  if (!memo.outcomes.empty()) {
    gather(frame, found, memo.outcomes.data(), 1, rows);
    if (memo.hasFaults)
      defer(frame, compare(Opcode::IfEqual, found, {nullptr, Memo::kDeferred}, frame.active));
    for (const auto& [position, target] : llvm::enumerate(memo.exits))
      park(frame, target,
           compare(Opcode::IfEqual, found, {nullptr, static_cast<int64_t>(position + 1)}, frame.active));
  }
  memo.hasValues ? gather(frame, found, memo.values.data(), sizeof(int64_t), rows) : setUniform(found, 0);
  return found;
}

} // namespace bsm
