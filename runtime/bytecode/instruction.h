#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace bsm {

enum class Opcode : uint16_t {
#define BSM_OPCODE(name, ...) name,
#include "runtime/bytecode/opcodes.def"
#undef BSM_OPCODE
};

using Register = uint16_t;

/// Every function starts with these. None is ever written, so "the rule's own row" is just kRoot.
inline constexpr Register kRoot = 0;
inline constexpr Register kThis = 1;
inline constexpr Register kPrev = 2;
inline constexpr Register kParameterCount = 3;

struct Instruction {
  Opcode op{};
  Register a = 0;
  Register b = 0;
  Register c = 0;
  /// An index into one of the bundle's tables.
  uint32_t x = 0;
  /// Where it jumps, as a position in the bundle's code.
  uint32_t y = 0;
};

/// What a, b and c are: a register that is read, one that is written, or the nesting of a scan.
enum class Operand : uint8_t { None, Any, Number, Row, SetAny, SetNumber, SetRow, Depth };

constexpr bool isRead(Operand operand) { return operand >= Operand::Any && operand <= Operand::Row; }
constexpr bool isWritten(Operand operand) { return operand >= Operand::SetAny && operand <= Operand::SetRow; }

/// What x names.
enum class Index : uint8_t {
  None,
  Flag,
  Constant,
  Field,
  Table,
  Collection,
  Name,
  Function,
  Entry,
  Modifier,
  Text,
  Point
};

enum class JumpKind : uint8_t { None, Forward, Backward };

/// What an instruction changes besides registers.
enum class Effect : uint8_t {
  Pure,
  /// Its own evaluation, or the log.
  Local,
  /// One field of one row.
  Stores,
  Moves,
  /// More than a system may.
  Global,
};

struct OpcodeInfo {
  std::string_view name;
  std::array<Operand, 3> operands;
  Index index;
  JumpKind jump;
  Effect effect;
};

inline constexpr std::array kOpcodes{
#define BSM_OPCODE(name, a, b, c, x, y, effect)                                                              \
  OpcodeInfo{#name, {Operand::a, Operand::b, Operand::c}, Index::x, JumpKind::y, Effect::effect},
#include "runtime/bytecode/opcodes.def"
#undef BSM_OPCODE
};

constexpr const OpcodeInfo& info(Opcode op) { return kOpcodes[static_cast<size_t>(op)]; }

constexpr bool isLoad(Opcode op) { return op >= Opcode::LoadNumber && op <= Opcode::LoadByte; }
constexpr bool startsScan(Opcode op) { return op >= Opcode::Scan && op <= Opcode::ScanBest; }

/// Calls `visit(operand, value)` for a, b and c.
void forEachOperand(const Instruction& instruction, auto visit) {
  const auto& operands = info(instruction.op).operands;
  visit(operands[0], instruction.a);
  visit(operands[1], instruction.b);
  visit(operands[2], instruction.c);
}

} // namespace bsm
