#include "runtime/batch/plan.h"

#include "runtime/batch/register_use.h"

#include <llvm/ADT/BitVector.h>

namespace bsm {

Region::Region(const Bundle& bundle, const Function& function, uint32_t start)
    : begin(start + 1), end(bundle.code[start].y) {
  llvm::BitVector read(function.registers.size());
  llvm::BitVector written(function.registers.size());
  const auto code = std::span(bundle.code).subspan(begin, end - begin);
  for (const Instruction& instruction : code) {
    forEachInput(bundle, instruction, [&](Register value) { read.set(value); });
    forEachOperand(instruction, [&](Operand operand, Register value) {
      if (isWritten(operand))
        written.set(value);
    });
    isPure = isPure && info(instruction.op).effect == Effect::Pure && instruction.op != Opcode::Return;
    readsNames = readsNames || instruction.op == Opcode::LoadSaved || instruction.op == Opcode::Call;
    exits = exits || instruction.y > end || instruction.op == Opcode::Return;
    loopsOut = loopsOut || (instruction.op == Opcode::Repeat && instruction.y < begin);
    addsUp = addsUp || startsScan(instruction.op) || instruction.op == Opcode::Call ||
             instruction.op == Opcode::Charge;
  }
  const Instruction& first = bundle.code[start];
  changesSum = first.op == Opcode::Fold && written[first.c];
  addsUp = addsUp || changesSum;
  written.set(first.op == Opcode::Fold ? first.a : first.b);
  for (const unsigned value : read.reset(written).set_bits())
    if (!function.registers[value].constant)
      inputs.push_back(value);
  isClosed = isPure && llvm::all_of(inputs, [&](Register input) { return input == first.b; });
  const auto calls = [](const Instruction& each) { return each.op == Opcode::Call; };
  if (!isClosed && !(isPure && llvm::any_of(code, calls)))
    return;
  access = findAccess(bundle, code, first.b);
  if (!access.ownWrites.empty() || !access.otherWrites.empty())
    isPure = isClosed = false;
}

Plan::Plan(const Bundle& bundle, const EntryPoint& entry) : access(findAccess(bundle, entry)) {
  scans = llvm::any_of(bundle.codeOf(bundle.functions[entry.body]),
                       [](const Instruction& each) { return each.op == Opcode::Fold; });
  access.notePassOver(entry, /*onOwnRow=*/true);
  const bool movesAtOnce = entry.kind != EntryPoint::Kind::System && (access.movesOwn || access.movesOthers);
  isIndependent = access.rowsAreIndependent() && !movesAtOnce;
}

Plan::Plan(const Bundle& bundle, const Region& fold, Register member)
    : access(findAccess(bundle, std::span(bundle.code).subspan(fold.begin, fold.end - fold.begin), member)) {}

bool Plan::mayKeep(const Region& region) const {
  // What it reads on any other row is among `otherReads`, which no lane may write.
  return region.isClosed && llvm::none_of(region.access.ownReads,
                                          [&](FieldId field) { return access.ownWrites.contains(field); });
}

} // namespace bsm
