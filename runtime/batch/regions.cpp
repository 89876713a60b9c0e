// Scans inside a batch, and work that is done once for each parent row.

#include "runtime/batch/executor.h"

#include <llvm/Support/SaveAndRestore.h>

namespace bsm {
namespace {

/// With kSafeSum, keeps the true running number of nested sums from overflowing unseen.
constexpr unsigned kDeepestFold = 6;
constexpr Slot kNeverCut = UINT32_MAX;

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
    const size_t lanes = executor_.kernels_.count(outer_.active);
    repeats_ = outer_.group.repeats * std::max(1.0, lanes * average / kLanes);

    llvm::SmallVector<std::pair<size_t, Cursor>, 0> walks;
    walks.reserve(lanes);
    outer_.active.forEach([&](size_t lane) { walks.emplace_back(lane, Cursor(world, id, owners[lane])); });
    // A scan that can end early takes a few members of each lane, then twice as many, so that little is
    // wasted.
    for (size_t quota = region_.exits ? 4 : SIZE_MAX; !walks.empty();
         quota = llvm::SaturatingAdd(quota, quota)) {
      llvm::erase_if(walks, [&](auto& walk) { return !take(walk.first, walk.second, rows, quota); });
      flush();
    }
    if (sums_)
      executor_.arithmetic(outer_, Opcode::Add, start_.c, outer_.registers[start_.c], {sums_.get()});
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
      Slot* to = members_.as<Slot>() + count_;
      if (run.slots && !rows.hasGaps()) {
        to = std::copy_n(run.slots, run.count, to);
      } else {
        for (size_t position = 0; position < run.count; ++position)
          to += rows.isLive(*to = run[position]);
      }
      count_ = to - members_.as<Slot>();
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
    executor_.kernels_.gather(executor_.writable(to, count_, /*keep=*/false), from, owners_.as<Slot>(),
                              inner.active, count_);
  }

  void flush() {
    if (count_ == 0)
      return segments_.clear();
    const Group& parent = outer_.group;
    Group group{Group::Kind::Members, count_, repeats_, parent.depth + 1};
    Frame inner = executor_.makeFrame(group, outer_.function, Mask::range(0, count_));
    inner.registers[start_.a].cells = members_.get();
    inner.sum = start_.c;

    Lanes origins({owners_.get(), 0, sizeof(Slot)});
    if (!region_.inputs.empty() || region_.readsNames) {
      Slot* owner = owners_.as<Slot>();
      for (const Segment& segment : segments_)
        owner = std::fill_n(owner, owners_.as<Slot>() + segment.end - owner, segment.owner);
      if (parent.origins)
        spread(inner, origins, {parent.origins, 0, sizeof(Slot)});
      group.origins = parent.kind == Group::Kind::Batch || parent.origins ? origins.as<Slot>() : nullptr;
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
    const int64_t* nested = inner.group.members.as();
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
          unsafe |= excessOf(sum += shares.at<int64_t>(lane));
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

void Executor::Memo::forEachStop(const Frame& frame, auto visit) {
  const auto mark = [&](const Mask& lanes, uint8_t outcome) {
    outcomes.resize(values.size());
    lanes.forEach([&](size_t lane) { visit(lane, outcome); });
  };
  if (frame.group.deferred.any()) {
    hasFaults = true;
    mark(frame.group.deferred, kDeferred);
  }
  for (const auto& [target, lanes] : frame.parked) {
    if (!llvm::is_contained(exits, target))
      exits.push_back(target);
    mark(lanes, llvm::find(exits, target) - exits.begin() + 1);
  }
}

void Executor::fold(Frame& frame, const Instruction& start) {
  const Region& region = regionOf(frame.function, &start);
  if (!region.isPure || frame.group.depth >= kDeepestFold)
    return defer(frame, frame.active);
  // One pass over the members' columns saves a cache miss for each member, which is most of a short body's
  // time. It is also one thread's work, so a long body gets it only if owners come up again.
  constexpr size_t kShortBody = 16;
  const double worthPerRow = region.end - region.begin <= kShortBody ? 0.3 : 2;
  if (const Memo* memo = sweeps(start, region) ? memoOf(frame, start, worthPerRow) : nullptr) {
    const Lanes sums = recall(frame, *memo, frame.registers[start.b]);
    if (memo->hasValues)
      arithmetic(frame, Opcode::Add, start.c, frame.registers[start.c], sums);
    return;
  }
  Folder(*this, frame, start, region).run();
}

/// Whether a Fold can be run for all owners at once, by one pass over the members' table.
bool Executor::sweeps(const Instruction& start, const Region& region) const {
  constexpr size_t kFewMembers = 128;
  const Collection& collection = bundle_.schema.collections[CollectionId(start.x)];
  const auto isWritten = [&](FieldId field) { return job_.plan->access.ownWrites.contains(field); };
  if (!region.isClosed || collection.kind != Collection::Kind::Linked ||
      llvm::any_of(region.ownerReads, isWritten))
    return false;
  // A scan that can end early may want only the first of many.
  return !region.exits || (!region.addsUp && world_.rows(collection.members).liveCount <=
                                                 kFewMembers * world_.rows(collection.owner).liveCount);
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
  if (kernels_.count(frame.active) * frame.group.repeats < worthPerRow * rows.slots ||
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
      const FieldId link = bundle_.schema.collections[CollectionId(start.x)].link;
      gather(frame, frame.registers[start.b], world_.column(link).data, frame.registers[row]);
    }
    run(frame, region.begin, region.end);
    if (job_.fuel < 0 || !collect(frame, first))
      return false;
    readAhead_.fetchTheRest();
  }
  return true;
}

bool Executor::sweep(const Frame& outer, const Instruction& start, Memo& memo) {
  const Collection& collection = bundle_.schema.collections[CollectionId(start.x)];
  const Rows& owners = world_.rows(collection.owner);
  const Slot* links = world_.column(collection.link).cells<Slot>();
  memo.members.resize(memo.values.size());
  uint64_t largestShare = 0;
  /// For each owner whose scan is cut short, the member that does it.
  std::vector<Slot> lastMembers;
  const bool swept = runOnTable(outer, start, start.a, [&](Frame& frame, Slot first) {
    const size_t count = frame.group.count;
    const Slot* ownerOf = links + first;
    if (Lanes& shares = frame.registers[start.c]; shares.cells || shares.uniform != 0) {
      const int64_t* cells = writable(shares, count, /*keep=*/true);
      readAhead_.fetch(ReadAhead::kLinesForGather);
      largestShare |= kernels_.scatter(memo.values.data(), ownerOf, cells, frame.active);
    }
    if (frame.group.members)
      kernels_.scatter(memo.members.data(), ownerOf, frame.group.members.as(), frame.active);
    memo.forEachStop(frame, [&](size_t lane, uint8_t outcome) {
      lastMembers.resize(memo.values.size(), kNeverCut);
      if (first + lane < lastMembers[ownerOf[lane]]) {
        lastMembers[ownerOf[lane]] = first + lane;
        memo.outcomes[ownerOf[lane]] = outcome;
      }
    });
    return memo.exits.size() < Memo::kDeferred;
  });

  size_t mostMembers = 1;
  for (Slot owner = 0; owner < owners.slots; ++owner) {
    const RowSet& members = world_.linkedTo(collection.link, owner);
    const Slot last = lastMembers.empty() ? kNeverCut : lastMembers[owner];
    const size_t visited = last == kNeverCut ? members.size() : members.countUpTo(last);
    mostMembers = std::max(mostMembers, visited);
    memo.members[owner] += visited;
    if (!owners.isLive(owner)) {
      memo.values[owner] = memo.members[owner] = 0;
      if (last != kNeverCut)
        memo.outcomes[owner] = 0;
    }
  }
  memo.hasValues = largestShare != 0;
  return swept && largestShare < kSafeSum / mostMembers;
}

bool Executor::tabulate(const Frame& outer, const Instruction& start, Memo& memo) {
  return runOnTable(outer, start, start.b, [&](Frame& frame, Slot first) {
    const size_t count = frame.group.count;
    std::copy_n(writable(frame.registers[start.a], count, /*keep=*/true), count, &memo.values[first]);
    if (frame.group.members) {
      memo.members.resize(memo.values.size());
      std::copy_n(frame.group.members.as(), count, &memo.members[first]);
    }
    memo.forEachStop(frame, [&](size_t lane, uint8_t outcome) { memo.outcomes[first + lane] = outcome; });
    memo.hasValues |= std::any_of(&memo.values[first], &memo.values[first + count], std::identity());
    return memo.exits.size() < Memo::kDeferred;
  });
}

Executor::Lanes Executor::recall(Frame& frame, const Memo& memo, const Lanes& rows) {
  Lanes found;
  if (!memo.members.empty()) {
    gather(frame, found, memo.members.data(), rows);
    int64_t* charges = counter(frame.group.members, frame.group.count);
    defer(frame, kernels_.compute(Opcode::Add, charges, {charges}, found, frame.active));
    defer(frame, compare(Opcode::IfLess, {nullptr, static_cast<int64_t>(state_.limits().scan)}, {charges},
                         frame.active));
  }
  if (!memo.outcomes.empty()) {
    Lanes outcomes({.size = 1});
    gather(frame, outcomes, memo.outcomes.data(), rows);
    if (memo.hasFaults)
      defer(frame, compare(Opcode::IfEqual, outcomes, {nullptr, Memo::kDeferred}, frame.active));
    for (const auto& [position, target] : llvm::enumerate(memo.exits))
      park(frame, target,
           compare(Opcode::IfEqual, outcomes, {nullptr, static_cast<int64_t>(position + 1)}, frame.active));
  }
  memo.hasValues ? gather(frame, found, memo.values.data(), rows) : setUniform(found, 0);
  return found;
}

} // namespace bsm
