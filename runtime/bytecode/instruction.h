#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <utility>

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

constexpr bool isRead(Operand operand) {
  return operand == Operand::Any || operand == Operand::Number || operand == Operand::Row;
}
constexpr bool isWritten(Operand operand) {
  return operand == Operand::SetAny || operand == Operand::SetNumber || operand == Operand::SetRow;
}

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
  Point,
  /// Nothing: it is a number.
  Count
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

/// An opcode as a type, so that overloads can tell opcodes apart.
template <Opcode op>
struct Is {};

/// Some opcodes. As a parameter, it takes the `Is` of any of them.
template <Opcode... ops>
struct Among {
  template <Opcode op>
    requires((op == ops) || ...)
  constexpr Among(Is<op>) {}

  static constexpr bool has(Opcode op) { return ((op == ops) || ...); }
};

using ArithmeticOpcodes =
    Among<Opcode::Add, Opcode::Subtract, Opcode::Multiply, Opcode::Divide, Opcode::Modulo, Opcode::Larger,
          Opcode::Smaller, Opcode::Round, Opcode::Floor, Opcode::Ceiling, Opcode::Abs, Opcode::Truncate,
          Opcode::Pow, Opcode::Sqrt, Opcode::Ln, Opcode::Exp>;
using ComparisonOpcodes = Among<Opcode::IfEqual, Opcode::IfNotEqual, Opcode::IfLess, Opcode::IfLessEqual>;
using LoadOpcodes = Among<Opcode::LoadNumber, Opcode::LoadWord, Opcode::LoadByte>;
using StoreOpcodes =
    Among<Opcode::StoreNumber, Opcode::AddTo, Opcode::StoreWord, Opcode::StoreByte, Opcode::StoreLink>;
using KeyedStoreOpcodes = Among<Opcode::StoreKeyed, Opcode::AddToKeyed>;
using ScanOpcodes = Among<Opcode::Scan, Opcode::Fold, Opcode::ScanBest>;
using ModifierOpcodes = Among<Opcode::AddModifier, Opcode::AddModifierFor, Opcode::RemoveModifier>;
/// They change which rows a table or list has.
using MembershipOpcodes = Among<Opcode::Create, Opcode::Destroy, Opcode::AddMember, Opcode::RemoveMember>;

constexpr bool isArithmetic(Opcode op) { return ArithmeticOpcodes::has(op); }
/// Whether it is one of the mathematical functions, which are arithmetic too.
constexpr bool isFunction(Opcode op) {
#define BSM_FUNCTION(name, ...)                                                                              \
  if (op == Opcode::name)                                                                                    \
    return true;
#include "support/functions.def"
#undef BSM_FUNCTION
  return false;
}
constexpr bool isComparison(Opcode op) { return ComparisonOpcodes::has(op); }
constexpr bool isLoad(Opcode op) { return LoadOpcodes::has(op); }
constexpr bool isAddition(Opcode op) { return op == Opcode::AddTo || op == Opcode::AddToKeyed; }
constexpr bool startsScan(Opcode op) { return ScanOpcodes::has(op); }

/// Gives `visitor(Is<op>())`. A pass written as overloads does not compile until it has one for every opcode.
[[gnu::always_inline]] constexpr decltype(auto) visitOpcode(Opcode op, auto&& visitor) {
  switch (op) {
#define BSM_OPCODE(name, ...)                                                                                \
  case Opcode::name: return visitor(Is<Opcode::name>());
#include "runtime/bytecode/opcodes.def" // NOLINT(bugprone-branch-clone)
#undef BSM_OPCODE
  }
  std::unreachable();
}

/// The caller's registers that a Call passes as `root`, `this` and `prev`.
constexpr std::array<Register, kParameterCount> argumentsOf(const Instruction& call) {
  return {kRoot, call.b, call.c};
}

/// Calls `visit(operand, value)` for a, b and c.
void forEachOperand(const Instruction& instruction, auto visit) {
  const auto& operands = info(instruction.op).operands;
  visit(operands[0], instruction.a);
  visit(operands[1], instruction.b);
  visit(operands[2], instruction.c);
}

} // namespace bsm
