#pragma once

// What the instructions that compute and compare mean. The optimiser and both VMs use these.

#include "runtime/bytecode/functions.h"
#include "runtime/bytecode/instruction.h"

#include <algorithm>
#include <cassert>

namespace bsm {

// Nothing is the script error `arithmetic`.
constexpr fixed::Result compute(Is<Opcode::Add>, Fixed b, Fixed c) { return fixed::add(b, c); }
constexpr fixed::Result compute(Is<Opcode::Subtract>, Fixed b, Fixed c) { return fixed::subtract(b, c); }
constexpr fixed::Result compute(Is<Opcode::Multiply>, Fixed b, Fixed c) { return fixed::multiply(b, c); }
constexpr fixed::Result compute(Is<Opcode::Divide>, Fixed b, Fixed c) { return fixed::divide(b, c); }
constexpr fixed::Result compute(Is<Opcode::Modulo>, Fixed b, Fixed c) { return fixed::modulo(b, c); }
constexpr fixed::Result compute(Is<Opcode::Larger>, Fixed b, Fixed c) { return std::max(b, c); }
constexpr fixed::Result compute(Is<Opcode::Smaller>, Fixed b, Fixed c) { return std::min(b, c); }
constexpr fixed::Result compute(Is<Opcode::Round>, Fixed b, Fixed) { return fixed::round(b); }
constexpr fixed::Result compute(Is<Opcode::Floor>, Fixed b, Fixed) { return fixed::floor(b); }
constexpr fixed::Result compute(Is<Opcode::Ceiling>, Fixed b, Fixed) { return fixed::ceiling(b); }
constexpr fixed::Result compute(Is<Opcode::Abs>, Fixed b, Fixed) { return fixed::abs(b); }
constexpr fixed::Result compute(Is<Opcode::Truncate>, Fixed b, Fixed) { return fixed::truncate(b); }
inline fixed::Result compute(Is<Opcode::Pow>, Fixed b, Fixed c) { return fixed::pow(b, c); }
inline fixed::Result compute(Is<Opcode::Sqrt>, Fixed b, Fixed) { return fixed::sqrt(b); }
inline fixed::Result compute(Is<Opcode::Ln>, Fixed b, Fixed) { return fixed::ln(b); }
inline fixed::Result compute(Is<Opcode::Exp>, Fixed b, Fixed) { return fixed::exp(b); }

inline constexpr std::string_view kOverflowFault = "the result is too large for a number";

/// Why compute() gave nothing.
constexpr std::string_view arithmeticFault(Opcode op, Fixed b, Fixed c) {
  using enum Opcode;
  if (((op == Divide || op == Modulo) && c.raw == 0) || (op == Pow && b.raw == 0))
    return "division by zero";
  if (op == Pow && b.raw < 0 && !c.isWhole())
    return "a negative number has only whole powers";
  if (op == Sqrt)
    return "a negative number has no square root";
  return op == Ln ? "only a number above 0 has a logarithm" : kOverflowFault;
}

// Whether it jumps.
constexpr bool holds(Is<Opcode::IfEqual>, int64_t a, int64_t b) { return a == b; }
constexpr bool holds(Is<Opcode::IfNotEqual>, int64_t a, int64_t b) { return a != b; }
constexpr bool holds(Is<Opcode::IfLess>, int64_t a, int64_t b) { return a < b; }
constexpr bool holds(Is<Opcode::IfLessEqual>, int64_t a, int64_t b) { return a <= b; }

inline fixed::Result compute(Opcode arithmetic, Fixed b, Fixed c) {
  assert(isArithmetic(arithmetic));
  return visitOpcode(arithmetic, [&]<Opcode op>(Is<op> is) -> fixed::Result {
    if constexpr (isArithmetic(op))
      return compute(is, b, c);
    std::unreachable();
  });
}

constexpr bool holds(Opcode comparison, int64_t a, int64_t b) {
  assert(isComparison(comparison));
  return visitOpcode(comparison, [&]<Opcode op>(Is<op> is) -> bool {
    if constexpr (isComparison(op))
      return holds(is, a, b);
    std::unreachable();
  });
}

} // namespace bsm
