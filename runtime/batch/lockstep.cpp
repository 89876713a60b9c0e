// Scans whose lanes each take their first member together, then their second, and so on. A lane stays the row
// that it was, so the body may do whatever the rest of the rule may. Where all lanes walk the same rows, the
// member is one value for all, and a field keyed by it is a plain column.

#include "runtime/batch/executor.h"

#include <llvm/Support/SaveAndRestore.h>

namespace bsm {

bool Executor::sharesMembers(const Frame& frame, const Instruction& start) const {
  return bundle_.schema.collections[CollectionId(start.x)].kind == Collection::Kind::Table ||
         !frame.registers[start.b].cells;
}

std::string_view Executor::obstacleToLockstep(const Frame& frame, const Instruction& start,
                                              const Region& region) const {
  // With fewer lanes in a round, on average, the interpreter is quicker.
  constexpr size_t kFewestLanesInARound = 12;
  if (frame.group.kind != Group::Kind::Batch || region.loopsOut)
    return hindrance::kScan;
  for (const Instruction& i : std::span(bundle_.code).subspan(region.begin, region.end - region.begin)) {
    const Effect effect = info(i.op).effect;
    if (effect == Effect::Stores && !frame.registers[i.b].isOwnRow && !isAdditive(FieldId(i.x)))
      return hindrance::kWritesMembers;
  }
  size_t total = 0;
  size_t rounds = 0;
  if (sharesMembers(frame, start)) {
    total = kernels_.count(frame.active);
    rounds = 1;
  } else {
    frame.active.forEach([&, owners = frame.registers[start.b].as<Slot>()](size_t lane) {
      const size_t members = world_.members(CollectionId(start.x), owners[lane]).size();
      total += members;
      rounds = std::max(rounds, members);
    });
  }
  return total >= kFewestLanesInARound * rounds ? "" : hindrance::kScan;
}

void Executor::chargeMembers(Frame& frame, int64_t members) {
  int64_t* charges = counter(frame.group.members, frame.group.count);
  kernels_.compute(Opcode::Add, charges, {charges}, {nullptr, members}, frame.active);
  const int64_t most = state_.limits().scan;
  defer(frame, compare(Opcode::IfLess, {nullptr, most}, {charges}, frame.active));
}

void Executor::runRound(Frame& frame, const Region& region) {
  const int64_t lanes = kernels_.count(frame.active);
  job_.fuel -= lanes;
  spend(std::max<int64_t>(lanes, kFewLanes));
  if (frame.group.kind == Group::Kind::Batch)
    chargedSinceRanking_ |= frame.active;
  run(frame, region.begin, region.end);
}

void Executor::walkInLockstep(Frame& frame, const Instruction& start, const Region& region) {
  const CollectionId id(start.x);
  const Values owners = frame.registers[start.b];
  Lanes& member = frame.registers[start.a];
  const auto goesOn = [&] { return frame.active.any() && job_.fuel >= 0; };
  const llvm::SaveAndRestore deeper(frame.group.depth, frame.group.depth + 1);

  if (sharesMembers(frame, start)) {
    const size_t members = world_.count(id, owners.uniform);
    const llvm::SaveAndRestore often(frame.group.repeats, frame.group.repeats * members);
    if (!region.exits)
      chargeMembers(frame, members);
    Cursor cursor(world_, id, owners.uniform);
    for (Slot row = cursor.next(); row != kNoRow && goesOn(); row = cursor.next()) {
      if (region.exits)
        chargeMembers(frame, 1);
      setUniform(member, row);
      runRound(frame, region);
    }
    return;
  }

  std::vector<Cursor> cursors(frame.group.count);
  frame.active.forEach([&](size_t lane) { cursors[lane] = Cursor(world_, id, owners.at<Slot>(lane)); });
  setUniform(member, kNoRow);
  while (goesOn()) {
    Slot* members = writable<Slot>(member, frame.group.count, /*keep=*/true);
    park(frame, region.end + 1,
         frame.active.where([&](size_t lane) { return (members[lane] = cursors[lane].next()) == kNoRow; }));
    chargeMembers(frame, 1);
    runRound(frame, region);
  }
}

} // namespace bsm
