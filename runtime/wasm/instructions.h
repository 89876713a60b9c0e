#pragma once

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <wabt/cast.h>
#include <wabt/ir.h>

namespace bsm::wasm {

/// The block of a `block`, `loop` or `if`; null for any other instruction.
inline wabt::Block* blockOf(wabt::Expr& instruction) {
  if (auto* block = wabt::dyn_cast<wabt::BlockExpr>(&instruction))
    return &block->block;
  if (auto* loop = wabt::dyn_cast<wabt::LoopExpr>(&instruction))
    return &loop->block;
  if (auto* choice = wabt::dyn_cast<wabt::IfExpr>(&instruction))
    return &choice->true_;
  return nullptr;
}

/// The lists of instructions directly inside this one.
inline llvm::SmallVector<wabt::ExprList*, 2> bodiesOf(wabt::Expr& instruction) {
  llvm::SmallVector<wabt::ExprList*, 2> bodies;
  if (wabt::Block* block = blockOf(instruction))
    bodies.push_back(&block->exprs);
  if (auto* choice = wabt::dyn_cast<wabt::IfExpr>(&instruction))
    bodies.push_back(&choice->false_);
  return bodies;
}

/// Whether the next instruction may be skipped, or be reached by a jump.
inline bool endsRun(wabt::Expr& instruction) {
  using enum wabt::ExprType;
  return blockOf(instruction) ||
         llvm::is_contained({Br, BrIf, BrTable, Return, Unreachable}, instruction.type());
}

inline bool isCall(const wabt::Expr& instruction) {
  return instruction.type() == wabt::ExprType::Call || instruction.type() == wabt::ExprType::CallIndirect;
}

/// Bytes in each unit of the length that a bulk instruction takes last; 0 for any other instruction.
inline uint32_t bulkUnit(const wabt::Expr& instruction) {
  using enum wabt::ExprType;
  if (llvm::is_contained({MemoryCopy, MemoryFill, MemoryInit}, instruction.type()))
    return 1;
  return llvm::is_contained({TableCopy, TableFill, TableInit, TableGrow}, instruction.type()) ? 8 : 0;
}

} // namespace bsm::wasm
