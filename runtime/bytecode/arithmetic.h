#pragma once

// What the instructions that compute and compare mean. The optimiser and both VMs use these.

#include "runtime/bytecode/instruction.h"
#include "support/fixed.h"

#include <algorithm>

namespace bsm {

/// For Add to Truncate. Nothing is the script error `arithmetic`.
[[gnu::always_inline]] constexpr fixed::Result compute(Opcode op, Fixed b, Fixed c) {
  switch (op) {
  case Opcode::Add: return fixed::add(b, c);
  case Opcode::Subtract: return fixed::subtract(b, c);
  case Opcode::Multiply: return fixed::multiply(b, c);
  case Opcode::Divide: return fixed::divide(b, c);
  case Opcode::Modulo: return fixed::modulo(b, c);
  case Opcode::Larger: return std::max(b, c);
  case Opcode::Smaller: return std::min(b, c);
  case Opcode::Round: return fixed::round(b);
  case Opcode::Floor: return fixed::floor(b);
  case Opcode::Ceiling: return fixed::ceiling(b);
  case Opcode::Abs: return fixed::abs(b);
  default: return fixed::truncate(b);
  }
}

constexpr bool isArithmetic(Opcode op) { return op >= Opcode::Add && op <= Opcode::Truncate; }
constexpr bool isComparison(Opcode op) { return op >= Opcode::IfEqual && op <= Opcode::IfLessEqual; }

/// For IfEqual to IfLessEqual: whether it jumps.
[[gnu::always_inline]] constexpr bool holds(Opcode op, int64_t a, int64_t b) {
  switch (op) {
  case Opcode::IfEqual: return a == b;
  case Opcode::IfNotEqual: return a != b;
  case Opcode::IfLess: return a < b;
  default: return a <= b;
  }
}

} // namespace bsm
