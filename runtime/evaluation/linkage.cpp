#include "runtime/evaluation/linkage.h"

#include <llvm/ADT/STLExtras.h>

namespace bsm {

namespace {

llvm::SmallVector<const Column*, 4> findMemberColumns(const Operation& scan) {
  constexpr ptrdiff_t kMostInstructions = 24;
  llvm::SmallVector<const Column*, 4> columns;
  for (const Operation& each : std::span(&scan + 1, std::min(scan.target - &scan, kMostInstructions)))
    if (info(each.op).index == Index::Field && each.b == scan.a && !each.column->isKeyed() &&
        !llvm::is_contained(columns, each.column))
      columns.push_back(each.column);
  return columns;
}

int64_t cellOf(TypedValue constant, const World& world) {
  return world.fromLogical(constant.type, world.logicalOfSetup(constant.type, constant.value));
}

} // namespace

Linkage::Linkage(const Bundle& bundle, const World& world, Operation::Handler (*handlerFor)(const Operation*))
    : code(bundle.code.size()), constants(bundle.constants.size()), frames(bundle.functions.size()) {
  // Backward, since each depends on those that follow it.
  for (size_t position = code.size(); position-- > 0;) {
    Operation& operation = code[position] = {bundle.code[position]};
    if (info(operation.op).jump != JumpKind::None)
      operation.target = &code[operation.y];
    else if (info(operation.op).index == Index::Field)
      operation.column = &world.column(FieldId(operation.x));
    if (operation.op == Opcode::Jump && operation.target->op == Opcode::Return)
      operation = *operation.target;
    else if (startsScan(operation.op))
      memberColumns[position] = findMemberColumns(operation);
    operation.handler = handlerFor(&operation);
  }
  for (const auto& [frame, function] : llvm::zip(frames, bundle.functions)) {
    for (const auto [value, each] : llvm::enumerate(function.registers))
      if (!each.constant)
        frame.variables.push_back(value);
    for (Operation& operation : std::span(code).subspan(function.begin, function.end - function.begin)) {
      if (operation.op == Opcode::Next)
        frame.scans = std::max(frame.scans, operation.c + 1U);
      else if (operation.op == Opcode::SayValue)
        operation.type = &function.registers[operation.a].type;
    }
  }
  for (const ConstantId id : constants.ids()) {
    constants[id] = cellOf(bundle.constants[id], world);
    if (bundle.constants[id].type.isLink())
      rowConstants_.push_back(id);
  }
  fillFrames(bundle);
}

void Linkage::findRows(const Bundle& bundle, const World& world) {
  bool changed = false;
  for (const ConstantId id : rowConstants_) {
    const int64_t slot = cellOf(bundle.constants[id], world);
    changed |= std::exchange(constants[id], slot) != slot;
  }
  if (changed)
    fillFrames(bundle);
}

void Linkage::fillFrames(const Bundle& bundle) {
  for (const auto& [frame, function] : llvm::zip(frames, bundle.functions)) {
    frame.registers.clear();
    for (const Function::RegisterInfo& each : function.registers)
      frame.registers.push_back(each.constant ? constants[each.constant] : 0);
  }
}

} // namespace bsm
