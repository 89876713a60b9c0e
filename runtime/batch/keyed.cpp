// Keyed fields in a batch, and the additions whose order does not matter.

#include "runtime/batch/executor.h"

namespace bsm {
namespace {

/// A batch numbers a field's cells as it does slots.
bool hasTooManyCells(const World& world, FieldId field) {
  const Column& column = world.column(field);
  return column.isKeyed() && column.cellOf(0, world.keySlots(field)) > UINT32_MAX;
}

} // namespace

Executor::Lanes Executor::locate(const Frame& frame, FieldId field, const Values& rows, const Values& keys) {
  const Column& column = world_.column(field);
  Lanes cells({.size = sizeof(Slot)});
  const Slot last = column.cellOf(0, world_.keySlots(field)) - 1;
  kernels_.locate(writable<Slot>(cells, frame.group.count, /*keep=*/false), rows, keys, column.stride, last,
                  frame.group.count);
  return cells;
}

bool Executor::loadKeyed(Frame& frame, Lanes& to, const Instruction& i) {
  const FieldId field(i.x);
  const Lanes& rows = frame.registers[i.b];
  const Values keys = frame.registers[i.c];
  const Column& column = world_.column(field);
  if (hasTooManyCells(world_, field))
    return false;
  if (keys.cells)
    gather(frame, to, column.data, locate(frame, field, rows, keys));
  else
    gather(frame, to, column.address(column.cellOf(kNoRow, keys.uniform)), rows);
  if (!rows.isOwnRow)
    return true;
  for (const BatchResult::KeyedShadow& shadow : result_.keyedShadows) {
    if (shadow.field != field || (!keys.cells && !shadow.keys.cells && keys.uniform != shadow.keys.uniform))
      continue;
    if (frame.group.kind != Group::Kind::Batch)
      return false;
    if (const Mask same = compare(Opcode::IfEqual, keys, shadow.keys, shadow.written); same.any())
      blend(to, {shadow.cells.get()}, same, frame.group.count);
  }
  return true;
}

Mask Executor::lanesWithKey(Frame& frame, const Instruction& i) {
  const Type key = typeOf(frame, i.c);
  return key.isLink() ? frame.active - emptyRows(frame, frame.registers[i.c], key.table()) : frame.active;
}

bool Executor::storeKeyed(Frame& frame, const Instruction& i) {
  const FieldId field(i.x);
  if (isAdditive(field))
    return add(frame, i);
  if (!frame.registers[i.b].isOwnRow)
    return i.op == Opcode::StoreKeyed && job_.plan->mayPostpone(field) && postpone(frame, i);
  if (!job_.plan->mayStore(field) || result_.keyedShadows.size() >= BatchResult::kMostColumns)
    return false;

  Buffer cells = i.op == Opcode::StoreKeyed ? cellsOf(frame, i.a) : pool_.take();
  if (i.op == Opcode::AddToKeyed) {
    Lanes old;
    if (!loadKeyed(frame, old, i))
      return false;
    defer(frame, kernels_.compute(Opcode::Add, cells.as(), old, frame.registers[i.a], frame.active));
  }
  Lanes keys = copyOf(frame, i.c);
  result_.keyedShadows.push_back(
      {field, lanesWithKey(frame, i), keys, std::move(keys.storage), std::move(cells)});
  return true;
}

bool Executor::isAdditive(FieldId field) const {
  if (job_.additions && job_.additions->of(field))
    return true;
  const FieldAccess& access = job_.plan->access;
  const Column& column = world_.column(field);
  return !access.notOnlyAdded.contains(field) && (column.isKeyed() || access.otherWrites.contains(field)) &&
         !column.isHidden && !column.isKey;
}

bool Executor::add(Frame& frame, const Instruction& i) {
  const FieldId field(i.x);
  const Lanes& rows = frame.registers[i.b];
  const Values amounts = frame.registers[i.a];
  const bool isKeyed = i.op == Opcode::AddToKeyed;
  if (hasTooManyCells(world_, field) || result_.additions.size() >= BatchResult::kMostColumns)
    return false;
  Mask lanes = frame.active;
  // A system's totals are exact, and pass over rows and keys that are not live as they land.
  if (!job_.additions || !job_.additions->of(field)) {
    constexpr int64_t kLargest = BatchResult::Addition::kLargestAmount;
    defer(frame, compare(Opcode::IfLess, amounts, {nullptr, -kLargest}, frame.active) |
                     compare(Opcode::IfLess, {nullptr, kLargest}, amounts, frame.active));
    lanes = (isKeyed ? lanesWithKey(frame, i) : frame.active) -
            emptyRows(frame, rows, typeOf(frame, i.b).table());
  }
  result_.additions.push_back(
      {field, lanes, isKeyed ? locate(frame, field, rows, frame.registers[i.c]).storage : cellsOf(frame, i.b),
       cellsOf(frame, i.a)});
  return true;
}

void Executor::hasMember(Frame& frame, const Instruction& i) {
  const Values owners = frame.registers[i.b];
  const Values members = frame.registers[i.c];
  const auto holds = [&](size_t lane) {
    return world_.members(CollectionId(i.x), owners.at<Slot>(lane)).contains(members.at<Slot>(lane));
  };
  Lanes& to = frame.registers[i.a];
  if (!owners.cells && !members.cells)
    return setUniform(to, holds(0));
  setUniform(to, 0);
  blend(to, {nullptr, 1}, frame.active.where(holds), frame.group.count);
}

} // namespace bsm
