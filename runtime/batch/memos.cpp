// Work that is done once for each row of a parent table, and then looked up.

#include "runtime/batch/executor.h"

#include <llvm/Support/SaveAndRestore.h>

namespace bsm {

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

/// Whether a Fold can be run for all owners at once, by one pass over the members' table.
bool Executor::sweeps(const Instruction& start, const Region& region) const {
  constexpr size_t kFewMembers = 128;
  const Collection& collection = bundle_.schema.collections[CollectionId(start.x)];
  if (collection.kind != Collection::Kind::Linked || !job_.plan->mayKeep(region))
    return false;
  // A scan that can end early may want only the first of many.
  return !region.exits || (!region.addsUp && world_.rows(collection.members).liveCount <=
                                                 kFewMembers * world_.rows(collection.owner).liveCount);
}

bool Executor::hoist(Frame& frame, const Instruction& start) {
  const Memo* memo = job_.plan->mayKeep(regionOf(frame.function, &start)) ? memoOf(frame, start, 2) : nullptr;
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
  spend(rows.slots);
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
    spend(count);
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
  constexpr Slot kNeverCut = UINT32_MAX;
  uint64_t largestShare = 0;
  // For each owner whose scan is cut short, the member that does it.
  std::vector<Slot> lastMembers;
  const bool swept = runOnTable(outer, start, start.a, [&](Frame& frame, Slot first) {
    const Slot* ownerOf = links + first;
    if (const int64_t* shares = frame.registers[start.c].as<int64_t>()) {
      readAhead_.fetch(ReadAhead::kLinesForGather);
      largestShare |= kernels_.scatter(memo.values.data(), ownerOf, shares, frame.active & frame.summed);
    }
    if (frame.group.members)
      kernels_.scatter(memo.members.data(), ownerOf, frame.group.members.as(), frame.active);
    if (frame.group.steps) {
      memo.steps.resize(memo.values.size());
      kernels_.scatter(memo.steps.data(), ownerOf, frame.group.steps.as(), frame.active);
    }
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
      if (!memo.steps.empty())
        memo.steps[owner] = 0;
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
    const auto keep = [&](const Buffer& counts, std::vector<int64_t>& kept) {
      if (counts) {
        kept.resize(memo.values.size());
        std::copy_n(counts.as(), count, &kept[first]);
      }
    };
    keep(frame.group.members, memo.members);
    keep(frame.group.steps, memo.steps);
    memo.forEachStop(frame, [&](size_t lane, uint8_t outcome) { memo.outcomes[first + lane] = outcome; });
    memo.hasValues |= std::any_of(&memo.values[first], &memo.values[first + count], std::identity());
    return memo.exits.size() < Memo::kDeferred;
  });
}

void Executor::chargeFrom(Frame& frame, std::span<const int64_t> kept, const Lanes& rows, Buffer& count,
                          int64_t limit) {
  if (kept.empty())
    return;
  Lanes found;
  gather(frame, found, kept.data(), rows);
  int64_t* charges = counter(count, frame.group.count);
  defer(frame, kernels_.compute(Opcode::Add, charges, {charges}, found, frame.active));
  defer(frame, compare(Opcode::IfLess, {nullptr, limit}, {charges}, frame.active));
}

Executor::Lanes Executor::recall(Frame& frame, const Memo& memo, const Lanes& rows) {
  chargeFrom(frame, memo.members, rows, frame.group.members, state_.limits().scan);
  chargeFrom(frame, memo.steps, rows, frame.group.steps, state_.limits().steps);
  Lanes found;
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
