#include "runtime/batch/executor.h"

#include "runtime/bytecode/arithmetic.h"
#include "support/overloaded.h"

#include <llvm/Support/SaveAndRestore.h>

namespace bsm {

Executor::Executor(const GameState& state, const Linkage& linkage, const Kernels& kernels,
                   IdVector<EntryId, ScriptCost>* costs)
    : state_(state), world_(state.world), bundle_(state.bundle), linkage_(linkage), kernels_(kernels),
      costs_(costs), fits_(bundle_.functions.size()) {}

bool Executor::canEnter(FunctionId function) {
  // Each call takes native stack.
  constexpr unsigned kDeepestCall = 12;
  std::optional<BatchFit>& fit = fits_[function];
  if (!fit)
    fit = batchFitOf(bundle_, bundle_.functions[function]);
  return fit == BatchFit::Fits && callDepth_ < kDeepestCall;
}

BatchResult Executor::runEntry(const Job& job, EntryId id, Cursor::Run rows) {
  const EntryPoint& entry = bundle_.entries[id];
  const Function& function = bundle_.functions[entry.body];
  begin(job, rows);
  table_ = entry.scope;
  Group group{Group::Kind::Batch, rows.count, job.horizon / rows.count};
  Frame frame = makeFrame(group, entry.body, {});
  frame.active = loadRows(frame.registers[kRoot], entry.scope, rows);
  frame.registers[kRoot].isOwnRow = true;
  ownRows_ = &frame.registers[kRoot];
  frame.level = entry.canBeTimed() ? 1 : 0;
  frame.inAction = entry.kind == EntryPoint::Kind::Action;
  passOver(frame, entry);
  result_.started = frame.active;
  runBody(frame, function.begin, function.end);
  if (entry.isQuery())
    result_.values = settle(frame.result, rows.count);
  return finish(group);
}

BatchResult Executor::runFold(const Job& job, FunctionId function, const Instruction* fold,
                              const int64_t* registers, Cursor::Run members) {
  const Region& region = regionOf(function, fold);
  begin(job, members);
  Group group{Group::Kind::Batch, members.count, job.horizon / members.count};
  Frame frame = makeFrame(group, function, {});
  for (const Register input : region.inputs)
    frame.registers[input].uniform = registers[input];
  frame.registers[kRoot].uniform = registers[kRoot];
  result_.started = frame.active =
      loadRows(frame.registers[fold->a], typeOf(frame, fold->a).table(), members);
  frame.registers[fold->a].isOwnRow = true;
  ownRows_ = &frame.registers[fold->a];
  frame.sum = fold->c;
  runBody(frame, region.begin, region.end);
  // A member that ends the scan is left for the interpreter.
  group.deferred |= result_.started - frame.active;
  if (Lanes& sum = completeSum(frame); sum.cells)
    result_.sum = settle(sum, group.count);
  return finish(group);
}

void Executor::begin(const Job& job, Cursor::Run rows) {
  job_ = job;
  rows_ = rows;
  work_ = {};
  saved_.clear();
  offered_.clear();
  drawn_ = offering_ = chargedSinceRanking_ = {};
  assert(dayOfEffort_ == state_.day && "hasEffortLeft() comes first");
  spend(rows.count);
}

bool Executor::hasEffortLeft() {
  if (std::exchange(dayOfEffort_, state_.day) != state_.day)
    effortLeft_ = std::max(state_.limits().daySteps, Limits().daySteps);
  return effortLeft_ >= 0;
}

void Executor::spendOn(const FieldAccess& access) {
  constexpr int64_t kEffortOfAnInstruction = 32;
  spend(kEffortOfAnInstruction * access.instructions);
}

bool Executor::spend(int64_t effort) {
  effortLeft_ -= effort;
  if (effortLeft_ < 0)
    job_.fuel = -1;
  return effortLeft_ >= 0;
}

void Executor::chargeSteps(Frame& frame, int64_t steps) {
  int64_t* counts = counter(frame.group.steps, frame.group.count);
  kernels_.compute(Opcode::Add, counts, {counts}, {nullptr, steps}, frame.active);
  spend(steps * std::max<int64_t>(kernels_.count(frame.active), kFewLanes));
}

BatchResult Executor::finish(Group& group) {
  settleWork();
  result_.deferred = job_.fuel < 0 ? result_.started : group.deferred;
  result_.members = std::move(group.members);
  result_.steps = std::move(group.steps);
  readAhead_.fetchTheRest();
  return std::exchange(result_, {});
}

Executor::Frame Executor::makeFrame(Group& group, FunctionId function, const Mask& active) const {
  const std::vector<int64_t>& initial = linkage_.frames[function].registers;
  Frame frame{group, function, active};
  frame.result.size = cellSize(bundle_.functions[function].result);
  frame.registers.resize(initial.size());
  for (const auto& [lanes, value, declared] :
       llvm::zip_first(frame.registers, initial, bundle_.functions[function].registers)) {
    lanes.uniform = value;
    lanes.size = cellSize(declared.type);
    lanes.isUnset = declared.type.isNumeric();
  }
  return frame;
}

Mask Executor::loadRows(Lanes& lanes, TableId table, Cursor::Run rows) {
  lanes.size = sizeof(Slot);
  Slot* cells = writable<Slot>(lanes, rows.count, /*keep=*/false);
  if (rows.slots) {
    std::copy_n(rows.slots, rows.count, cells);
  } else {
    kernels_.fill(cells, sizeof(Slot), rows.first, 1, rows.count);
    lanes.firstSlot = rows.first;
  }
  Group group{Group::Kind::Table, rows.count};
  Frame frame{group, {}, Mask::range(0, rows.count)};
  return frame.active - emptyRows(frame, lanes, table);
}

void Executor::run(Frame& frame, uint32_t position, uint32_t end) {
  for (;;) {
    if (!frame.parked.empty() && frame.parked.back().first == position)
      frame.active |= frame.parked.pop_back_val().second;
    if (position >= end || job_.fuel < 0)
      return;
    if (frame.active.any())
      position = execute(frame, position);
    else
      position = frame.parked.empty() ? end : std::min(end, frame.parked.back().first);
  }
}

uint32_t Executor::execute(Frame& frame, uint32_t position) {
  using enum Opcode;
  using namespace hindrance;
  const Instruction& i = bundle_.code[position];
  const auto r = [registers = frame.registers.data()](Register value) -> Lanes& { return registers[value]; };
  const auto orRefuse = [&](bool done, std::string_view why) {
    if (!done)
      refuse(frame, i, why);
  };
  // Only a batch's own lanes keep changes aside. And the members of a scan share their names, draws and work,
  // so that each depends on those before it.
  const bool inBatch = frame.group.kind == Group::Kind::Batch;
  const bool isEvaluation = inBatch && !job_.saved;
  if (frame.watch)
    frame.watch(frame, i);
  else if (!isLoad(i.op))
    readAhead_.fetch(ReadAhead::kLinesForInstruction);
  uint32_t next = position + 1;
  const Overloaded handlers{
      [&](ArithmeticOpcodes) {
        arithmetic(frame, i.op, i.a, r(i.b), r(info(i.op).operands[2] == Operand::None ? i.b : i.c));
      },
      [&](LoadOpcodes) { load(frame, r(i.a), FieldId(i.x), r(i.b)); },
      [&](ComparisonOpcodes) { park(frame, i.y, compare(i.op, r(i.a), r(i.b), frame.active)); },
      [&](Is<Copy>) { assign(frame, i.a, r(i.b)); },
      [&](Is<LoadKeyed>) { orRefuse(loadKeyed(frame, r(i.a), i), kSharedField); },
      [&](Is<HasMember>) { hasMember(frame, i); },
      [&](Is<Constant>) { setUniform(r(i.a), linkage_.constants[ConstantId(i.x)]); },
      [&](Is<Day>) { setUniform(r(i.a), Fixed::whole(state_.day).raw); },
      [&](Is<Jump>) { park(frame, i.y, frame.active); },
      [&](Is<IfEmpty>) { park(frame, i.y, emptyRows(frame, r(i.a), TableId(i.x))); },
      [&](Is<LoadSaved>) { loadSaved(frame, i); },
      [&](Is<Count>) { countMembers(frame, i); },
      [&](Is<Charge>) { chargeSteps(frame, i.x); },
      [&](Is<Call>) { call(frame, i); },
      [&](Is<Return>) { returnFrom(frame, r(i.a)); },
      [&](Is<Fold>) {
        fold(frame, i);
        next = i.y + 1;
      },
      [&](Is<Hoist>) { next = hoist(frame, i) ? i.y : next; },
      [&](StoreOpcodes) {
        orRefuse(inBatch && store(frame, i), i.op == StoreLink ? kRestructures : kSharedField);
      },
      [&](KeyedStoreOpcodes) { orRefuse(inBatch && storeKeyed(frame, i), kSharedField); },
      [&](Among<Log, Say, SayValue, RejectMove>) { orRefuse(inBatch && postpone(frame, i), kInOrder); },
      [&](Among<Trait, Move>) { orRefuse(inBatch && job_.inSystem && postpone(frame, i), kRestructures); },
      [&](Is<Offer>) { orRefuse(isEvaluation ? offer(frame, i) : inBatch && postpone(frame, i), kScan); },
      [&](Is<Pick>) { orRefuse(isEvaluation && pick(frame, i), kInOrder); },
      [&](Is<ScanBest>) { orRefuse(isEvaluation && scanBest(frame, i), kScan); },
      [&](Is<Draw>) { orRefuse(isEvaluation && draw(frame, i), kInOrder); },
      [&](Is<Chance>) { orRefuse(isEvaluation && chance(frame, i), kInOrder); },
      [&](Is<Save>) { orRefuse(isEvaluation && save(frame, i), kInOrder); },
      [&](Is<Fire>) { orRefuse(isEvaluation && fire(frame, i), kFires); },
      [&](Is<Repeat>) {
        orRefuse(isEvaluation && repeat(frame, i), kInOrder);
        next = isEvaluation ? i.y : next;
      },
      // A call looks back for what it is passed, and the only Next that is reached is that of a ScanBest.
      [](Among<Pass, Next>) {},
      [&](MembershipOpcodes) { refuse(frame, i, kRestructures); },
      [&](ModifierOpcodes) { refuse(frame, i, kRestructures); },
      [&](Among<Multiplier, Ask>) { refuse(frame, i, kRestructures); },
      [&](Among<Scan, Trace>) { refuse(frame, i, kScan); },
  };
  // If one handler were not inlined, the captures of all would be written out for each instruction.
  visitOpcode(i.op, [&](auto op) __attribute__((always_inline, flatten)) { handlers(op); });
  return next;
}

void Executor::countMembers(Frame& frame, const Instruction& i) {
  const Values owners = frame.registers[i.b];
  int64_t* counts = target(frame, i.a);
  frame.active.forEach(
      [&](size_t lane) { counts[lane] = Fixed::whole(world_.count(CollectionId(i.x), owners[lane])).raw; });
}

void Executor::returnFrom(Frame& frame, const Lanes& value) {
  if (!frame.returned.any() && !value.cells)
    setUniform(frame.result, value.uniform);
  else if (frame.result.cells || value.cells || frame.result.uniform != value.uniform)
    blend(frame.result, value, frame.active, frame.group.count);
  frame.returned |= std::exchange(frame.active, {});
}

void Executor::defer(Frame& frame, const Mask& lanes) {
  frame.group.deferred |= lanes;
  frame.active -= lanes;
}

void Executor::refuse(Frame& frame, const Instruction& i, std::string_view why, const Mask& lanes) {
  if (const size_t count = kernels_.count(lanes); count > result_.hindrance.rows)
    result_.hindrance = {why, bundle_.codeSites[&i - bundle_.code.data()], count};
  defer(frame, lanes);
}

void Executor::park(Frame& frame, uint32_t target, const Mask& lanes) {
  if (!lanes.any())
    return;
  auto* place = frame.parked.end();
  while (place != frame.parked.begin() && place[-1].first < target)
    --place;
  if (place != frame.parked.begin() && place[-1].first == target)
    place[-1].second |= lanes;
  else
    frame.parked.insert(place, {target, lanes});
  frame.active -= lanes;
}

void Executor::makeWritable(Lanes& lanes, size_t count, bool keep) {
  if (!lanes.storage.isWritable())
    lanes.storage = pool_.take();
  void* cells = lanes.storage.get();
  if (keep && !lanes.cells)
    kernels_.fill(cells, lanes.size, lanes.uniform, 0, count);
  else if (keep && lanes.cells != cells)
    std::memcpy(cells, lanes.cells, count * lanes.size);
  refer(lanes, cells);
}

const Executor::Buffer& Executor::settle(Lanes& lanes, size_t count) {
  if (!lanes.cells || lanes.cells != lanes.storage.get())
    makeWritable(lanes, count, /*keep=*/true);
  return lanes.storage;
}

/// Parked lanes may need what they hold. A load need not ask: see BatchFit::OverwritesParked.
bool Executor::keepsOthers(const Frame& frame, Register value) {
  return !frame.parked.empty() && !frame.registers[value].isUnset;
}

int64_t* Executor::target(Frame& frame, Register value) {
  return writable(frame.registers[value], frame.group.count, keepsOthers(frame, value));
}

void Executor::refer(Lanes& lanes, const void* cells, int64_t uniform) {
  lanes.cells = cells;
  lanes.uniform = uniform;
  lanes.isOwnRow = lanes.isUnset = false;
  lanes.firstSlot = kNoRow;
}

void Executor::share(Lanes& to, const Lanes& from) {
  to.storage = from.storage;
  refer(to, from.cells, from.uniform);
}

void Executor::assign(Frame& frame, Register to, const Lanes& from) {
  if (keepsOthers(frame, to))
    blend(frame.registers[to], from, frame.active, frame.group.count);
  else
    share(frame.registers[to], from);
}

void Executor::blend(Lanes& to, Values from, const Mask& lanes, size_t count) {
  from.size = to.size;
  kernels_.blend(writable(to, count, /*keep=*/true), from, lanes);
}

void Executor::arithmetic(Frame& frame, Opcode op, Register to, Values b, const Lanes& c) {
  if (to == frame.sum)
    return addToSum(frame, op, c);
  if (const Values operand = c; b.cells || c.cells)
    return defer(frame, kernels_.compute(op, target(frame, to), b, operand, frame.active));
  const fixed::Result result = compute(op, {b.uniform}, {c.uniform});
  result ? assign(frame, to, Lanes({nullptr, result->raw})) : defer(frame, frame.active);
}

Mask Executor::compare(Opcode op, const Values& a, const Values& b, const Mask& active) const {
  if (a.cells || b.cells)
    return kernels_.compare(op, a, b, active);
  return holds(op, a.uniform, b.uniform) ? active : Mask();
}

void Executor::gather(const Frame& frame, Lanes& to, const void* cells, const Lanes& rows) {
  const size_t count = frame.group.count;
  if (!rows.cells)
    return setUniform(to, readCell(cells, to.size, rows.uniform));
  if (rows.firstSlot == kNoRow) {
    readAhead_.fetch(ReadAhead::kLinesForGather);
    const Slot* slots = rows.as<Slot>();
    return kernels_.gather(writable(to, count, /*keep=*/false), {cells, 0, to.size}, slots, frame.active,
                           count);
  }
  const char* first = static_cast<const char*>(cells) + rows.firstSlot * to.size;
  refer(to, first);
  // Kernels read whole words of lanes, and the cells that follow may be another thread's.
  if (count % kWordLanes != 0)
    makeWritable(to, count, /*keep=*/true);
  else if (kernels_.count(frame.active) > kFewLanes)
    readAhead_.want(first + count * to.size, count * to.size);
}

void Executor::inherit(const Frame& frame, Lanes& to, const Buffer& cells) {
  const Group& group = frame.group;
  if (group.origins)
    return kernels_.gather(writable(to, group.count, /*keep=*/false), {cells.get(), 0, to.size},
                           group.origins, frame.active, group.count);
  to.storage = cells;
  refer(to, cells.get());
}

void Executor::gatherField(const Frame& frame, Lanes& to, FieldId field, const Lanes& rows) {
  const Column& column = world_.column(field);
  if (!column.sparse)
    return gather(frame, to, column.data, rows);
  setUniform(to, 0);
  int64_t* cells = writable(to, frame.group.count, /*keep=*/true);
  frame.active.forEach([&](size_t lane) { cells[lane] = column.number(rows[lane]); });
}

void Executor::load(Frame& frame, Lanes& to, FieldId field, const Lanes& rows) {
  BatchResult::Shadow* shadow = findShadow(field);
  // What many lanes read of their parents, they are likely to use again.
  if (const SharedRow& shared = job_.plan->shared; !shadow && shared.link && shared.fields.contains(field) &&
                                                   kernels_.count(frame.active) > rows_.count / 2)
    shadow = &result_.shadows.emplace_back(field, /*isShared=*/true);
  if (shadow && (rows.isOwnRow || shadow->isShared))
    inherit(frame, to, wholeShadow(*shadow));
  else if (world_.isStored(field))
    gatherField(frame, to, field, rows);
  else
    setUniform(to, 0);
}

Mask Executor::emptyRows(Frame& frame, const Lanes& rows, TableId table) {
  const Rows& state = world_.rows(table);
  if (!state.hasGaps())
    return rows.firstSlot == kNoRow ? compare(Opcode::IfEqual, rows, {}, frame.active) : Mask();
  Lanes live({.size = 1});
  gather(frame, live, state.live.data(), rows);
  return compare(Opcode::IfEqual, live, {}, frame.active);
}

void Executor::call(Frame& frame, const Instruction& i) {
  const Function& function = bundle_.functions[FunctionId(i.x)];
  const bool isPlain = function.result == Type{} || function.result.kind == Type::Kind::Bool;
  if (!isPlain || !canEnter(FunctionId(i.x)))
    return refuse(frame, i, hindrance::kTooLarge);
  const llvm::SaveAndRestore deeper(callDepth_, callDepth_ + 1);
  Frame callee = makeFrame(frame.group, FunctionId(i.x), frame.active);
  callee.level = frame.level;
  callee.inAction = frame.inAction;
  const std::array arguments = argumentsOf(i);
  for (Register parameter = 0; parameter < kParameterCount; ++parameter)
    if (function.registers[parameter].type == typeOf(frame, arguments[parameter]))
      callee.registers[parameter] = frame.registers[arguments[parameter]];
  runCallee(frame, i, callee);
  frame.active = callee.returned;
  frame.registers[i.a] = std::move(callee.result);
}

int64_t* Executor::counter(Buffer& buffer, size_t count) {
  if (!buffer) {
    buffer = pool_.take();
    kernels_.fill(buffer.get(), sizeof(int64_t), 0, 0, count);
  }
  return buffer.as();
}

const Region& Executor::regionOf(FunctionId function, const Instruction* start) {
  const auto [found, isNew] =
      regions_.try_emplace(start, bundle_, bundle_.functions[function], start - bundle_.code.data());
  if (isNew)
    spendOn(found->second.access);
  return found->second;
}

} // namespace bsm
