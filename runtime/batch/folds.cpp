// Scans inside a batch.

#include "runtime/batch/executor.h"

#include <numeric>
#include <utility>

namespace bsm {

/// Runs a Fold by laying the members of all active lanes end to end, in groups of lanes of their own. Each
/// member works out its *share* of the sum from 0, and the shares are then added to the outer lane:
///   outer lane   north    south
///   member       a  b  c  d  e
///   share        1  2  3  4  5     north gets 6, and south 9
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
      executor_.arithmetic(outer_, Opcode::Add, start_.c, outer_.registers[start_.c], Lanes(sums_));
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
    if (!region_.inputs.empty() || region_.readsNames || executor_.job_.plan->shared.isCarried()) {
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
    executor_.spend(count_);
    executor_.run(inner, region_.begin, region_.end);
    collect(inner);
    segments_.clear();
    count_ = 0;
  }

  void collect(Frame& inner) {
    const Mask stopped = Mask::range(0, count_) - inner.active;
    const Values shares = executor_.completeSum(inner);
    const int64_t* nested = inner.group.members.as();
    const int64_t most = executor_.state_.limits().scan;
    int64_t* sums = shares.cells ? executor_.counter(sums_, outer_.group.count) : nullptr;
    const int64_t* ownSteps = inner.group.steps.as();
    int64_t* steps = ownSteps ? executor_.counter(outer_.group.steps, outer_.group.count) : nullptr;
    size_t stop = stopped.next(0);
    size_t begin = 0;
    for (const auto& [owner, segmentEnd] : segments_) {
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
      if (steps) {
        steps[owner] = std::reduce(ownSteps + first, ownSteps + end, steps[owner]);
        unsafe = std::cmp_greater(steps[owner], executor_.state_.limits().steps);
      }
      if (sums) {
        uint64_t sum = sums[owner];
        for (size_t lane = first; lane < end; ++lane)
          unsafe |= excessOf(sum += shares.as<int64_t>()[lane]);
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

void Executor::addToSum(Frame& frame, Opcode op, const Lanes& amount) {
  Lanes& sum = frame.registers[frame.sum];
  const bool isFirst = !frame.summed.any();
  if (isFirst && op == Opcode::Add && amount.cells) {
    share(sum, amount);
    frame.isSumComplete = false;
  } else {
    const Values before = completeSum(frame);
    // A lane's share of a sum is tested before each change. Whoever collects the shares tests the last.
    requireSafe(frame, before);
    defer(frame, kernels_.compute(op, writable(sum, frame.group.count, /*keep=*/true), before, amount,
                                  frame.active));
  }
  frame.summed |= frame.active;
}

Executor::Lanes& Executor::completeSum(Frame& frame) {
  Lanes& sum = frame.registers[frame.sum];
  if (!std::exchange(frame.isSumComplete, true) && frame.summed != Mask::range(0, frame.group.count)) {
    Lanes complete;
    blend(complete, sum, frame.summed, frame.group.count);
    sum = std::move(complete);
  }
  return sum;
}

void Executor::requireSafe(Frame& frame, const Values& sum) {
  if (sum.cells || excessOf(sum.uniform) != 0)
    defer(frame, compare(Opcode::IfLess, sum, {nullptr, -kSafeSum}, frame.active) |
                     compare(Opcode::IfLess, {nullptr, kSafeSum}, sum, frame.active));
}

void Executor::fold(Frame& frame, const Instruction& start) {
  const Region& region = regionOf(frame.function, &start);
  const Collection& collection = bundle_.schema.collections[CollectionId(start.x)];
  // Only the interpreter passes over gaps at no cost, and charges for a copy.
  const bool isForInterpreter = collection.kind == Collection::Kind::Table
                                    ? world_.rows(collection.members).isThin()
                                    : state_.verified->scanNeedsCopy(&start - bundle_.code.data());
  if (isForInterpreter || frame.group.depth >= kDeepestFold)
    return refuse(frame, start, hindrance::kScan);
  if (!region.isPure) {
    const std::string_view obstacle = obstacleToLockstep(frame, start, region);
    return obstacle.empty() ? walkInLockstep(frame, start, region) : refuse(frame, start, obstacle);
  }
  // Shares are added up apart from the number that they start from, which could hide an overflow on the way.
  if (region.changesSum)
    requireSafe(frame, start.c == frame.sum ? completeSum(frame) : frame.registers[start.c]);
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
  // In lockstep, a search goes on for as long as one lane has not found its member.
  if (sharesMembers(frame, start) && kernels_.count(frame.active) >= kWordLanes &&
      (!region.exits || world_.count(CollectionId(start.x), frame.registers[start.b].uniform) <= kWordLanes))
    return walkInLockstep(frame, start, region);
  Folder(*this, frame, start, region).run();
}

} // namespace bsm
