#pragma once

// What the instructions that compute and compare mean. The optimiser and both VMs use these.

#include "runtime/bytecode/instruction.h"
#include "support/fixed.h"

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

// Whether it jumps.
constexpr bool holds(Is<Opcode::IfEqual>, int64_t a, int64_t b) { return a == b; }
constexpr bool holds(Is<Opcode::IfNotEqual>, int64_t a, int64_t b) { return a != b; }
constexpr bool holds(Is<Opcode::IfLess>, int64_t a, int64_t b) { return a < b; }
constexpr bool holds(Is<Opcode::IfLessEqual>, int64_t a, int64_t b) { return a <= b; }

constexpr fixed::Result compute(Opcode arithmetic, Fixed b, Fixed c) {
  assert(isArithmetic(arithmetic));
  return visitOpcode(arithmetic, [&]<Opcode op>(Is<op> is) -> fixed::Result {
    if constexpr (isArithmetic(op))
      return compute(is, b, c);
    __builtin_unreachable();
  });
}

constexpr bool holds(Opcode comparison, int64_t a, int64_t b) {
  assert(isComparison(comparison));
  return visitOpcode(comparison, [&]<Opcode op>(Is<op> is) -> bool {
    if constexpr (isComparison(op))
      return holds(is, a, b);
    __builtin_unreachable();
  });
}

} // namespace bsm
