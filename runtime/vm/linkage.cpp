#include "runtime/vm/linkage.h"

namespace bsm {

Linkage::Linkage(const Bundle& bundle, const World& world) {
  for (const auto& [type, value] : bundle.constants)
    constants.push_back(world.fromLogical(type, value));
  for (const Function& function : bundle.functions) {
    Frame& frame = frames.emplace_back();
    frame.registers.reserve(function.registers.size());
    for (const Function::Slot& slot : function.registers)
      frame.registers.push_back(slot.constant ? constants[slot.constant] : 0);
    for (const Instruction& instruction : bundle.codeOf(function))
      if (instruction.op == Opcode::Next)
        frame.scans = std::max(frame.scans, instruction.c + 1U);
  }
  for (const EntryPoint& entry : bundle.entries)
    entryHashes.push_back(hashEntry(entry));
}

} // namespace bsm
