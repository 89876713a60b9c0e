// The instructions that only a batch's own lanes may run. What they would change is kept aside until they
// commit.

#include "runtime/batch/executor.h"
#include "support/stopwatch.h"

#include <llvm/Support/SaveAndRestore.h>

namespace bsm {

BatchResult::Shadow* Executor::findShadow(FieldId field) {
  auto* found = std::ranges::find(result_.shadows, field, &BatchResult::Shadow::field);
  return found == result_.shadows.end() ? nullptr : found;
}

const void* Executor::wholeShadow(BatchResult::Shadow& shadow) {
  if (!std::exchange(shadow.isWhole, true)) {
    const Column& column = world_.column(shadow.field);
    Group group{Group::Kind::Batch, rows_.count};
    const Frame rest{group, {}, Mask::range(0, rows_.count) - shadow.written};
    Lanes old({.size = column.size});
    gatherField(rest, old, shadow.field, *ownRows_);
    kernels_.blend(shadow.cells.get(), old, rest.active);
  }
  return shadow.cells.get();
}

bool Executor::store(Frame& frame, const Instruction& i) {
  const FieldId field(i.x);
  const Lanes& rows = frame.registers[i.b];
  // Outside a system, a link changes its collections at once.
  if (i.op == Opcode::StoreLink && !job_.inSystem)
    return false;
  if (isAdditive(field))
    return add(frame, i);
  assert((rows.isOwnRow ? job_.plan->access.ownWrites : job_.plan->access.otherWrites).contains(field));
  if (!rows.isOwnRow)
    return job_.plan->mayPostpone(field) && postpone(frame, i);
  if (!job_.plan->mayStore(field))
    return false;

  Lanes old;
  if (i.op == Opcode::AddTo)
    load(frame, old, field, rows);
  BatchResult::Shadow* shadow = findShadow(field);
  if (!shadow)
    shadow = &result_.shadows.emplace_back(field, pool_.take());
  if (i.op == Opcode::AddTo)
    defer(frame, kernels_.compute(Opcode::Add, shadow->cells.as(), old, frame.registers[i.a], frame.active));
  else
    kernels_.blend(shadow->cells.get(), frame.registers[i.a], frame.active);
  shadow->written |= frame.active;
  if (const Column& column = world_.column(field);
      rows.firstSlot != kNoRow && kernels_.count(frame.active) > kFewLanes)
    readAhead_.want(column.address(rows.firstSlot + rows_.count), rows_.count * column.size);
  return true;
}

/// A column may be written before a lane commits, and a register before it ends.
Executor::Lanes Executor::copyOf(const Frame& frame, Register value) {
  Lanes copy = frame.registers[value].view();
  if (copy.cells)
    makeWritable(copy, frame.group.count, /*keep=*/true);
  return copy;
}

bool Executor::postpone(Frame& frame, const Instruction& i) {
  if (result_.postponed.size() >= BatchResult::kMostKeptAside)
    return false;
  BatchResult::Postponed& postponed =
      result_.postponed.emplace_back(&linkage_.code[&i - bundle_.code.data()], frame.active);
  size_t position = 0;
  forEachOperand(i, [&](Operand operand, Register value) {
    Lanes copy = isRead(operand) ? copyOf(frame, value) : Lanes();
    postponed.operands[position] = copy;
    postponed.storage[position++] = std::move(copy.storage);
  });
  return true;
}

void Executor::passOver(Frame& frame, const EntryPoint& entry) {
  if (entry.hasRun && world_.get(entry.hasRun, kWorldRow) != 0) {
    frame.active = {};
  } else if (entry.cooldown) {
    Lanes until;
    load(frame, until, entry.cooldown, frame.registers[kRoot]);
    frame.active -= compare(Opcode::IfLess, {nullptr, Fixed::whole(state_.day).raw}, until, frame.active);
  }
}

void Executor::chargeWork(Frame& frame) {
  int64_t* work = counter(result_.work, frame.group.count);
  kernels_.compute(Opcode::Add, work, {work}, {nullptr, 1}, frame.active);
  // One is left for entering the rule itself.
  const int64_t most = state_.limits().work;
  defer(frame, compare(Opcode::IfLessEqual, {nullptr, most}, {work}, frame.active));
  job_.fuel -= kernels_.count(frame.active);
}

bool Executor::fire(Frame& frame, const Instruction& i) {
  const EntryId id(i.x);
  const EntryPoint& entry = bundle_.entries[id];
  const Values days = frame.registers[i.b];
  const uint64_t level = entry.levelAfter(frame.level, frame.inAction);
  if (!frame.registers[i.a].isOwnRow || days.cells || days.uniform >= Fixed::kScale ||
      !canEnter(entry.body) || level > state_.limits().actionDepth ||
      result_.fired.size() >= BatchResult::kMostKeptAside)
    return false;

  const llvm::SaveAndRestore deeper(callDepth_, callDepth_ + 1);
  const std::optional<Stopwatch> clock = costs_ ? std::optional(Stopwatch()) : std::nullopt;
  Group& group = frame.group;
  Frame callee = makeFrame(group, entry.body, frame.active);
  callee.registers[kRoot] = frame.registers[i.a].view();
  callee.level = level;
  callee.inAction = entry.kind == EntryPoint::Kind::Action;
  passOver(callee, entry);
  chargeWork(callee);
  const Mask entered = callee.active;
  Lanes before;
  if (costs_)
    blend(before, {counter(group.members, group.count)}, entered, group.count);
  runCallee(frame, i, callee);
  frame.active -= group.deferred;
  if (costs_) {
    kernels_.compute(Opcode::Subtract, before.storage.as(), {group.members.get()}, before, entered);
    result_.fired.push_back({id, entered, std::move(before.storage)});
    (*costs_)[id].ms += clock->ms();
  }
  return true;
}

bool Executor::repeat(Frame& frame, const Instruction& i) {
  const Values rounds = frame.registers[i.a];
  defer(frame, compare(Opcode::IfLessEqual, {nullptr, Fixed::whole(state_.limits().loop).raw}, rounds,
                       frame.active));
  chargeWork(frame);
  arithmetic(frame, Opcode::Add, i.a, rounds, {nullptr, Fixed::kScale});
  return true;
}

} // namespace bsm
