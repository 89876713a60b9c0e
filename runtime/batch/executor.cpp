#include "runtime/batch/executor.h"

#include "runtime/bytecode/arithmetic.h"

#include <llvm/Support/SaveAndRestore.h>

namespace bsm {

Executor::Executor(const GameState& state, const Linkage& linkage, const Kernels& kernels,
                   IdVector<EntryId, ScriptCost>* costs)
    : state_(state), world_(state.world), bundle_(state.bundle), linkage_(linkage), kernels_(kernels),
      costs_(costs) {}

BatchResult Executor::runEntry(const Job& job, EntryId id, Cursor::Run rows) {
  const EntryPoint& entry = bundle_.entries[id];
  const Function& function = bundle_.functions[entry.body];
  begin(job, rows);
  table_ = entry.scope;
  Group group{Group::Kind::Batch, rows.count, job.horizon / rows.count};
  Frame frame = makeFrame(group, entry.body, {});
  frame.active = loadRows(frame.registers[kRoot], entry.scope, rows);
  frame.registers[kRoot].isOwnRow = true;
  frame.level = entry.canBeTimed() ? 1 : 0;
  frame.inAction = entry.kind == EntryPoint::Kind::Action;
  passOver(frame, entry);
  result_.started = frame.active;
  run(frame, function.begin, function.end);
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
  frame.sum = fold->c;
  run(frame, region.begin, region.end);
  // A member that ends the scan is left for the interpreter.
  group.deferred = result_.started - frame.active;
  if (Lanes& sum = frame.registers[fold->c]; sum.cells || sum.uniform != 0) {
    writable(sum, group.count, /*keep=*/true);
    result_.sum = std::move(sum.storage);
  }
  return finish(group);
}

void Executor::begin(const Job& job, Cursor::Run rows) {
  job_ = job;
  rows_ = rows;
  drawn_ = {};
}

BatchResult Executor::finish(Group& group) {
  result_.deferred = job_.fuel < 0 ? result_.started : group.deferred;
  result_.members = std::move(group.members);
  saved_.clear();
  offered_.clear();
  return std::exchange(result_, {});
}

Executor::Frame Executor::makeFrame(Group& group, FunctionId function, const Mask& active) const {
  const std::vector<int64_t>& initial = linkage_.frames[function].registers;
  Frame frame{group, function, active};
  frame.registers.resize(initial.size());
  for (size_t value = 0; value < initial.size(); ++value)
    frame.registers[value].uniform = initial[value];
  return frame;
}

Mask Executor::loadRows(Lanes& lanes, TableId table, Cursor::Run rows) {
  int64_t* cells = writable(lanes, rows.count, /*keep=*/false);
  if (rows.slots) {
    kernels_.widen(cells, rows.slots, sizeof(Slot), rows.count);
  } else {
    kernels_.fill(cells, rows.first, 1, rows.count);
    std::fill_n(cells + rows.count, -rows.count % kWordLanes, kNoRow);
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
      position = step(frame, position);
    else
      position = frame.parked.empty() ? end : std::min(end, frame.parked.back().first);
  }
}

uint32_t Executor::step(Frame& frame, uint32_t position) {
  using enum Opcode;
  const Instruction& i = bundle_.code[position];
  const auto r = [&](Register value) -> Lanes& { return frame.registers[value]; };
  if (isArithmetic(i.op)) {
    arithmetic(frame, i.op, i.a, r(i.b), info(i.op).operands[2] == Operand::None ? Values() : r(i.c));
  } else if (isLoad(i.op)) {
    load(frame, r(i.a), FieldId(i.x), r(i.b));
  } else if (isComparison(i.op)) {
    park(frame, i.y, compare(i.op, r(i.a), r(i.b), frame.active));
  } else {
    switch (i.op) {
    case Copy: typeOf(frame, i.a) == Type{} ? assign(frame, i.a, r(i.b)) : defer(frame, frame.active); break;
    case Constant: setUniform(r(i.a), linkage_.constants[ConstantId(i.x)]); break;
    case Day: setUniform(r(i.a), Fixed::whole(state_.day).raw); break;
    case Jump: park(frame, i.y, frame.active); break;
    case IfEmpty: park(frame, i.y, emptyRows(frame, r(i.a), TableId(i.x))); break;
    case LoadSaved: loadSaved(frame, i); break;
    case Call: call(frame, i); break;
    case Fold: fold(frame, i); return i.y + 1;
    case Hoist: return hoist(frame, i) ? i.y : position + 1;
    case Repeat: return repeat(frame, position);
    case Count: {
      int64_t* counts = target(frame, i.a);
      frame.active.forEach([&](size_t lane) {
        counts[lane] = Fixed::whole(world_.count(CollectionId(i.x), r(i.b)[lane])).raw;
      });
      break;
    }
    case Return:
      if (!frame.returned.any() && !r(i.a).cells)
        setUniform(frame.result, r(i.a).uniform);
      else if (frame.result.cells || r(i.a).cells || frame.result.uniform != r(i.a).uniform)
        blend(frame.result, r(i.a), frame.active, frame.group.count);
      frame.returned |= std::exchange(frame.active, {});
      break;
    default:
      if (frame.group.kind != Group::Kind::Batch || !effect(frame, i))
        defer(frame, frame.active);
    }
  }
  return position + 1;
}

void Executor::defer(Frame& frame, const Mask& lanes) {
  frame.group.deferred |= lanes;
  frame.active -= lanes;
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

int64_t* Executor::writable(Lanes& lanes, size_t count, bool keep) {
  if (!lanes.storage)
    lanes.storage = pool_.take();
  int64_t* cells = lanes.storage.get();
  if (keep && !lanes.cells)
    kernels_.fill(cells, lanes.uniform, 0, count);
  else if (keep && lanes.cells != cells)
    kernels_.widen(cells, lanes.cells, sizeof(int64_t), count);
  lanes.cells = cells;
  lanes.isOwnRow = false;
  lanes.firstSlot = kNoRow;
  return cells;
}

/// Parked lanes may still need what a register holds. They never need what a load or the like writes, which
/// the compiler always puts in a register of its own.
int64_t* Executor::target(Frame& frame, Register value) {
  return writable(frame.registers[value], frame.group.count,
                  /*keep=*/!frame.parked.empty() || value == frame.sum);
}

void Executor::setUniform(Lanes& lanes, int64_t value) {
  lanes = {{nullptr, value}, std::move(lanes.storage)};
}

void Executor::assign(Frame& frame, Register to, Values from) {
  if (!from.cells && frame.parked.empty())
    setUniform(frame.registers[to], from.uniform);
  else
    kernels_.compute(Opcode::Copy, target(frame, to), from, {}, frame.active);
}

void Executor::blend(Lanes& to, Values from, const Mask& lanes, size_t count) {
  kernels_.compute(Opcode::Copy, writable(to, count, /*keep=*/true), from, {}, lanes);
}

void Executor::arithmetic(Frame& frame, Opcode op, Register to, Values b, Values c) {
  if (to == frame.sum)
    return defer(frame, kernels_.compute(op, target(frame, to), b, c, frame.active));
  if (b.cells || c.cells)
    return defer(frame, computeLanes(op, target(frame, to), b, c, frame.active));
  const fixed::Result result = compute(op, {b.uniform}, {c.uniform});
  result ? assign(frame, to, {nullptr, result->raw}) : defer(frame, frame.active);
}

Mask Executor::computeLanes(Opcode op, int64_t* out, Values b, Values c, const Mask& active) const {
  Mask faults;
  if (const Mask left = kernels_.compute(op, out, b, c, active); left.any()) {
    left.forEach([&](size_t lane) {
      if (const fixed::Result result = compute(op, {b[lane]}, {c[lane]}))
        out[lane] = result->raw;
      else
        faults.add(lane);
    });
  }
  return faults;
}

Mask Executor::compare(Opcode op, Values a, Values b, const Mask& active) const {
  if (a.cells || b.cells)
    return kernels_.compare(op, a, b, active);
  return holds(op, a.uniform, b.uniform) ? active : Mask();
}

void Executor::gather(const Frame& frame, Lanes& to, const void* cells, size_t size, const Lanes& rows) {
  const size_t count = frame.group.count;
  const auto at = [&](Slot slot) { return static_cast<const char*>(cells) + slot * size; };
  const Values slots = rows;
  const Slot first = rows.firstSlot;
  if (!slots.cells)
    setUniform(to, readCell(cells, size, slots.uniform));
  else if (first == kNoRow)
    kernels_.gather(writable(to, count, /*keep=*/false), cells, size, slots.cells, frame.active, count);
  else if (size == sizeof(int64_t) && count % kWordLanes == 0)
    to = {{reinterpret_cast<const int64_t*>(at(first))}, std::move(to.storage)};
  else
    kernels_.widen(writable(to, count, /*keep=*/false), at(first), size, count);
}

void Executor::load(Frame& frame, Lanes& to, FieldId field, const Lanes& rows) {
  const Group& group = frame.group;
  const BatchResult::Shadow* shadow = rows.isOwnRow ? findShadow(field) : nullptr;
  if (!shadow) {
    const Column& column = world_.column(field);
    return world_.isStored(field) ? gather(frame, to, column.data, cellSize(column.type), rows)
                                  : setUniform(to, 0);
  }
  int64_t* cells = writable(to, group.count, /*keep=*/false);
  if (group.origins)
    kernels_.gather(cells, shadow->cells.get(), sizeof(int64_t), group.origins, frame.active, group.count);
  else
    kernels_.widen(cells, shadow->cells.get(), sizeof(int64_t), group.count);
}

Mask Executor::emptyRows(Frame& frame, const Lanes& rows, TableId table) {
  const Rows& state = world_.rows(table);
  if (!state.hasGaps())
    return rows.firstSlot == kNoRow ? compare(Opcode::IfEqual, rows, {}, frame.active) : Mask();
  Lanes live;
  gather(frame, live, state.live.data(), 1, rows);
  return compare(Opcode::IfEqual, live, {}, frame.active);
}

void Executor::loadSaved(Frame& frame, const Instruction& i) {
  const Type type = typeOf(frame, i.a);
  Lanes& to = frame.registers[i.a];
  const Group& group = frame.group;
  const auto found = std::ranges::find(saved_, i.x, &SavedLanes::name);
  if (found == saved_.end() || found->type != type) {
    const std::optional<int64_t> value = job_.saved ? job_.saved->get(i.x, type) : std::nullopt;
    // The rows of a table stand for every lane, and a name that none has saved yet may differ between them.
    if (!job_.saved && group.kind != Group::Kind::Batch && !group.origins)
      job_.fuel = -1;
    setUniform(to, value.value_or(0));
    return park(frame, i.y, value ? Mask() : frame.active);
  }
  if (group.kind != Group::Kind::Batch && !group.origins) {
    job_.fuel = -1;
    return;
  }
  const auto fetch = [&](Lanes& into, const Lanes& from) {
    int64_t* cells = writable(into, group.count, /*keep=*/false);
    if (group.origins)
      kernels_.gather(cells, from.cells, sizeof(int64_t), group.origins, frame.active, group.count);
    else
      kernels_.widen(cells, from.cells, sizeof(int64_t), group.count);
  };
  Lanes present;
  fetch(to, found->values);
  fetch(present, found->present);
  park(frame, i.y, compare(Opcode::IfEqual, present, {}, frame.active));
}

void Executor::call(Frame& frame, const Instruction& i) {
  const Function& function = bundle_.functions[FunctionId(i.x)];
  const bool isPlain = function.result == Type{} || function.result.kind == Type::Kind::Bool;
  if (!isPlain || !canEnter(function))
    return defer(frame, frame.active);
  const llvm::SaveAndRestore deeper(callDepth_, callDepth_ + 1);
  Frame callee = makeFrame(frame.group, FunctionId(i.x), frame.active);
  callee.level = frame.level;
  callee.inAction = frame.inAction;
  const std::array arguments{kRoot, i.b, i.c};
  for (Register parameter = 0; parameter < kParameterCount; ++parameter)
    callee.registers[parameter] = frame.registers[arguments[parameter]].view();
  run(callee, function.begin, function.end);
  frame.active = callee.returned;
  frame.registers[i.a] = std::move(callee.result);
}

int64_t* Executor::counter(Buffer& buffer, size_t count) {
  if (!buffer) {
    buffer = pool_.take();
    kernels_.fill(buffer.get(), 0, 0, count);
  }
  return buffer.get();
}

const Region& Executor::regionOf(FunctionId function, const Instruction* start) {
  return regions_.try_emplace(start, bundle_, bundle_.functions[function], start - bundle_.code.data())
      .first->second;
}

} // namespace bsm
