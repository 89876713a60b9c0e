// Saved and passed names in a batch.

#include "runtime/batch/executor.h"

namespace bsm {

Executor::SavedLanes* Executor::findSaved(uint32_t name) {
  const auto found = std::ranges::find(saved_.rbegin(), saved_.rend(), name, &SavedLanes::name);
  return found == saved_.rend() ? nullptr : &*found;
}

bool Executor::save(Frame& frame, const Instruction& i) {
  const Type type = typeOf(frame, i.a);
  const Values value = frame.registers[i.a];
  SavedLanes* found = findSaved(i.x);
  if (!found && saved_.size() < BatchResult::kMostKeptAside)
    found = &saved_.emplace_back(i.x, type, &frame.group, Mask(), Lanes({.size = cellSize(type)}));
  if (!found || found->type != type)
    return false;
  if (!value.cells && !(found->present - frame.active).any())
    setUniform(found->values, value.uniform);
  else
    blend(found->values, value, frame.active, frame.group.count);
  found->present |= frame.active;
  return true;
}

void Executor::loadSaved(Frame& frame, const Instruction& i) {
  const Type type = typeOf(frame, i.a);
  const Group& group = frame.group;
  Lanes& to = frame.registers[i.a];
  SavedLanes* found = findSaved(i.x);
  const bool isOfThisGroup = found && found->group == &group;
  // The rows of a table stand for every lane and every caller, whose names may differ.
  if (!isOfThisGroup && group.kind != Group::Kind::Batch && !group.origins &&
      (!job_.saved || job_.plan->access.passesNames)) {
    job_.fuel = -1;
    return;
  }
  if (!found || found->type != type) {
    const std::optional<int64_t> value = job_.saved && !found ? job_.saved->get(i.x, type) : std::nullopt;
    setUniform(to, value.value_or(0));
    return park(frame, i.y, value ? Mask() : frame.active);
  }

  const bool isOfBatch = found->group->kind == Group::Kind::Batch;
  if (!found->values.cells) {
    setUniform(to, found->values.uniform);
  } else if (isOfThisGroup) {
    share(to, found->values);
  } else if (isOfBatch) {
    inherit(frame, to, settle(found->values, found->group->count));
  } else {
    return refuse(frame, i, hindrance::kInOrder);
  }
  Mask absent = isOfThisGroup ? frame.active - found->present : Mask();
  if (!isOfThisGroup && isOfBatch && (result_.started - found->present).any())
    absent = frame.active.where([&](size_t lane) { return !found->present.has(group.origins[lane]); });
  if (absent.any())
    blend(to, {}, absent, group.count);
  park(frame, i.y, absent);
}

void Executor::runCallee(const Frame& caller, const Instruction& call, Frame& callee) {
  const Instruction* const first = bundle_.code.data();
  const Instruction* pass = &call;
  while (pass != first && pass[-1].op == Opcode::Pass)
    --pass;
  const size_t before = saved_.size();
  for (const Instruction& each : std::span(pass, &call))
    saved_.push_back(
        {each.x, typeOf(caller, each.a), &caller.group, Mask::range(0, kLanes), caller.registers[each.a]});
  const Function& function = bundle_.functions[callee.function];
  run(callee, function.begin, function.end);
  saved_.erase(saved_.begin() + before, saved_.begin() + before + (&call - pass));
}

} // namespace bsm
