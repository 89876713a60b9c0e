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

void* Executor::writable(BatchResult::Shadow& shadow) {
  if (!shadow.cells.isWritable())
    if (const Buffer shared = std::exchange(shadow.cells, pool_.take()))
      std::memcpy(shadow.cells.get(), shared.get(), rows_.count * world_.column(shadow.field).size);
  return shadow.cells.get();
}

const Executor::Buffer& Executor::wholeShadow(BatchResult::Shadow& shadow) {
  if (std::exchange(shadow.isWhole, true))
    return shadow.cells;
  if (const Mask unwritten = Mask::range(0, rows_.count) - shadow.written; unwritten.any()) {
    Group group{Group::Kind::Batch, rows_.count};
    Lanes old({.size = world_.column(shadow.field).size});
    gatherField({group, {}, unwritten}, old, shadow.field,
                shadow.isShared ? Lanes({result_.sharedRows.get(), 0, sizeof(Slot)}) : *ownRows_);
    if (shadow.cells)
      kernels_.blend(writable(shadow), old, unwritten);
    else
      shadow.cells = settle(old, rows_.count);
  }
  return shadow.cells;
}

bool Executor::store(Frame& frame, const Instruction& i) {
  const FieldId field(i.x);
  const Lanes& rows = frame.registers[i.b];
  // Outside a system, a link changes its collections at once.
  if (i.op == Opcode::StoreLink && !job_.inSystem)
    return false;
  if (isAdditive(field))
    return add(frame, i);
  Mask lanes = frame.active;
  const bool isShared = job_.plan->shared.fields.contains(field);
  if (isShared)
    lanes -= emptyRows(frame, rows, typeOf(frame, i.b).table());
  else if (!rows.isOwnRow)
    return job_.plan->mayPostpone(field) && postpone(frame, i);
  else if (!job_.plan->mayStore(field))
    return false;

  Lanes value = frame.registers[i.a];
  if (i.op == Opcode::AddTo) {
    Lanes old;
    load(frame, old, field, rows);
    defer(frame, kernels_.compute(Opcode::Add, writable(value, rows_.count, /*keep=*/false), old,
                                  frame.registers[i.a], lanes));
  }
  BatchResult::Shadow* shadow = findShadow(field);
  if (!shadow)
    shadow = &result_.shadows.emplace_back(field, isShared);
  const Mask inUse = shadow->isWhole ? Mask::range(0, rows_.count) : shadow->written;
  if (value.cells && !(inUse - lanes).any())
    shadow->cells = settle(value, rows_.count);
  else
    kernels_.blend(writable(*shadow), value, lanes);
  shadow->written |= lanes;
  if (const Column& column = world_.column(field);
      rows.firstSlot != kNoRow && kernels_.count(lanes) > kFewLanes)
    readAhead_.want(column.address(rows.firstSlot + rows_.count), rows_.count * column.size);
  return true;
}

Executor::Lanes Executor::copyOf(const Frame& frame, Register value) {
  Lanes copy = frame.registers[value];
  if (copy.cells)
    settle(copy, frame.group.count);
  return copy;
}

Executor::Buffer Executor::cellsOf(const Frame& frame, Register value) {
  Lanes copy = frame.registers[value];
  return settle(copy, frame.group.count);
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
  if (frame.active != work_.lanes) {
    settleWork();
    work_.lanes = frame.active;
  }
  ++work_.owed;
  // One is left for entering the rule itself.
  if (const int64_t limit = state_.limits().work; ++work_.most >= limit) {
    settleWork();
    defer(frame, compare(Opcode::IfLessEqual, {nullptr, limit}, {result_.work.get()}, frame.active));
  }
  job_.fuel -= kernels_.count(frame.active);
}

void Executor::settleWork() {
  if (const int64_t owed = std::exchange(work_.owed, 0)) {
    int64_t* work = counter(result_.work, rows_.count);
    kernels_.compute(Opcode::Add, work, {work}, {nullptr, owed}, work_.lanes);
  }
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
  callee.registers[kRoot] = frame.registers[i.a];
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
  arithmetic(frame, Opcode::Add, i.a, rounds, Lanes({nullptr, Fixed::kScale}));
  return true;
}

} // namespace bsm
