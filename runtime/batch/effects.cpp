// The instructions that only a batch's own lanes may run. What they would change is kept aside until they
// commit.

#include "runtime/batch/executor.h"
#include "support/stopwatch.h"

#include <llvm/Support/SaveAndRestore.h>

namespace bsm {
namespace {

/// Each takes memory for all lanes, and a loop could ask for any number.
constexpr size_t kMostKeptAside = 64;

} // namespace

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
  if (job_.additions && job_.additions->of(field))
    return postpone(frame, i);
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

bool Executor::postpone(Frame& frame, const Instruction& i) {
  if (result_.postponed.size() >= kMostKeptAside)
    return false;
  BatchResult::Postponed& postponed =
      result_.postponed.emplace_back(&linkage_.code[&i - bundle_.code.data()], frame.active);
  size_t position = 0;
  forEachOperand(i, [&](Operand operand, Register value) {
    Lanes copy = isRead(operand) ? frame.registers[value].view() : Lanes();
    // A column may be written before this lane commits, and a register before it ends.
    if (copy.cells)
      makeWritable(copy, frame.group.count, /*keep=*/true);
    postponed.operands[position] = copy;
    postponed.storage[position++] = std::move(copy.storage);
  });
  return true;
}

bool Executor::save(Frame& frame, const Instruction& i) {
  const Type type = typeOf(frame, i.a);
  auto found = std::ranges::find(saved_, i.x, &SavedLanes::name);
  if (found == saved_.end() && saved_.size() < kMostKeptAside)
    found = saved_.insert(saved_.end(), {i.x, type, Lanes({.size = 1}), Lanes({.size = cellSize(type)})});
  if (found == saved_.end() || found->type != type)
    return false;
  blend(found->values, frame.registers[i.a], frame.active, frame.group.count);
  blend(found->present, {nullptr, 1}, frame.active, frame.group.count);
  return true;
}

void Executor::startDraws(const Frame& frame) {
  const Mask fresh = frame.active - drawn_;
  if (!fresh.any())
    return;
  Lanes serials;
  gather(frame, serials, world_.rows(table_).serials.data(), *ownRows_);
  kernels_.startDraws(draws_.data(), job_.drawSource, serials.as<uint64_t>(), fresh);
  drawn_ |= fresh;
}

bool Executor::draw(Frame& frame, const Instruction& i) {
  const Values low = frame.registers[i.b];
  const Values high = frame.registers[i.c];
  startDraws(frame);
  int64_t* drawn = target(frame, i.a);
  frame.active.forEach([&](size_t lane) {
    drawn[lane] =
        draws_[lane].between({low.at<int64_t>(lane)}, {high.at<int64_t>(lane)}, /*cutBounds=*/i.x == 0).raw;
  });
  return true;
}

bool Executor::chance(Frame& frame, const Instruction& i) {
  startDraws(frame);
  const Buffer drawn = pool_.take();
  kernels_.drawPercentiles(drawn.as(), draws_.data(), frame.active);
  park(frame, i.y, compare(Opcode::IfLessEqual, frame.registers[i.a], {drawn.get()}, frame.active));
  return true;
}

bool Executor::offer(Frame& frame, const Instruction& i) {
  const Values value = frame.registers[i.a];
  if (value.cells || offered_.size() >= kMostKeptAside)
    return false;
  kernels_.blend(counter(offered_.emplace_back(value.uniform).weights, frame.group.count),
                 frame.registers[i.b], frame.active);
  offering_ |= frame.active;
  return true;
}

bool Executor::pick(Frame& frame, const Instruction& i) {
  if (typeOf(frame, i.a) != Type{})
    return false;
  // All offers are used up here, even those of lanes that have jumped past.
  frame.group.deferred |= std::exchange(offering_, {}) - frame.active;
  int64_t* picked = target(frame, i.a);
  startDraws(frame);
  const std::span offers = offered_;
  const Mask none = frame.active.where([&](size_t lane) {
    const size_t position =
        draws_[lane].pick(offers.size(), [=](size_t offer) { return offers[offer].weights.as()[lane]; });
    picked[lane] = position < offers.size() ? offers[position].value : 0;
    return position == offers.size();
  });
  offered_.clear();
  // Which offer was a lane's first is not kept.
  i.x == 1 ? defer(frame, none) : park(frame, i.y, none);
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
  const Function& function = bundle_.functions[entry.body];
  const Values days = frame.registers[i.b];
  const uint64_t level = entry.levelAfter(frame.level, frame.inAction);
  if (!frame.registers[i.a].isOwnRow || days.cells || days.uniform >= Fixed::kScale ||
      !canEnter(entry.body) || level > state_.limits().actionDepth || result_.fired.size() >= kMostKeptAside)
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
  run(callee, function.begin, function.end);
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
