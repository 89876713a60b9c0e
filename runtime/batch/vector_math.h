// compute() on vectors, for the lanes whose numbers allow it. Like kernels.cpp, which includes it, this is
// compiled once for each instruction set.

#if defined(BSM_VECTOR_MATH) == defined(HWY_TARGET_TOGGLE)
#ifdef BSM_VECTOR_MATH
#undef BSM_VECTOR_MATH
#else
#define BSM_VECTOR_MATH
#endif

#include "runtime/bytecode/arithmetic.h"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace bsm::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::ScalableTag<int64_t> kInts;
inline constexpr hn::ScalableTag<double> kReals;
using Ints = hn::Vec<decltype(kInts)>;
using Reals = hn::Vec<decltype(kReals)>;
using Bits = hn::Mask<decltype(kInts)>;

/// How large the products may be: those that one double holds, or two.
enum class Reach : uint8_t { Narrow, Wide };

/// Whether one instruction turns 64-bit integers into doubles.
inline constexpr bool kConverts = !HWY_ARCH_X86 || HWY_TARGET <= HWY_AVX3;
/// Adding this to a double below 2^51 rounds it to a whole number, and leaves that in the low bits.
inline constexpr double kRounder = 0x1.8p52;

HWY_INLINE Ints ints(int64_t value) { return hn::Set(kInts, value); }
HWY_INLINE Reals reals(double value) { return hn::Set(kReals, value); }

HWY_INLINE Reals toReals(Ints value) {
  if constexpr (kConverts)
    return hn::ConvertTo(kReals, value);
  return hn::Sub(hn::BitCast(kReals, hn::Add(value, hn::BitCast(kInts, reals(kRounder)))), reals(kRounder));
}

/// Cuts toward zero.
HWY_INLINE Ints toInts(Reals value) {
  if constexpr (kConverts)
    return hn::ConvertInRangeTo(kInts, value);
  return hn::Sub(hn::BitCast(kInts, hn::Add(hn::Trunc(value), reals(kRounder))),
                 hn::BitCast(kInts, reals(kRounder)));
}

/// Where b and c are both in [-2^50, 2^50).
HWY_INLINE Bits fitDoubles(Ints b, Ints c) {
  constexpr int64_t kBound = int64_t{1} << 50;
  const Ints shifted = hn::Or(hn::Add(b, ints(kBound)), hn::Add(c, ints(kBound)));
  return hn::Eq(hn::And(shifted, ints(-2 * kBound)), hn::Zero(kInts));
}

HWY_INLINE void requireBelow(Reals value, Reals bound, Bits& exact) {
  exact = hn::And(exact, hn::RebindMask(kInts, hn::Lt(hn::Abs(value), bound)));
}

/// Once it is cut toward zero, fixed::scale() for a divisor that is not negative, in the lanes that it leaves
/// in `exact`.
template <Reach reach, bool byScale>
HWY_INLINE Reals scale(Reals a, Reals b, Reals divisor, Bits& exact) {
  const Reals high = hn::Mul(a, b);
  // This reciprocal is rounded up, so that a whole quotient is not cut to the one below.
  const Reals rough = byScale ? hn::Mul(high, reals(1.0 / Fixed::kScale)) : hn::Div(high, divisor);
  if constexpr (reach == Reach::Narrow) {
    constexpr double kBound = 0x1p51;
    requireBelow(high, byScale ? reals(kBound) : hn::Min(reals(kBound), hn::Mul(divisor, reals(kBound))),
                 exact);
    return rough;
  }
  // The estimate is at most one too far from zero. The remainder, which fused multiplies find without
  // rounding, tells when.
  requireBelow(rough, reals(HWY_NATIVE_FMA ? 0x1p49 : 0), exact);
  const Reals low = hn::MulSub(a, b, high);
  const Reals estimate = hn::Sub(hn::Add(rough, reals(kRounder)), reals(kRounder));
  const Reals remainder = hn::Add(hn::NegMulAdd(estimate, divisor, high), low);
  const auto tooFar = hn::Lt(hn::Mul(remainder, high), hn::Zero(kReals));
  return hn::MaskedSubOr(estimate, tooFar, estimate, hn::CopySignToAbs(reals(1), high));
}

/// The opcodes that divide, on whole numbers held as doubles.
template <Opcode op, Reach reach>
HWY_INLINE Reals computeReals(Reals b, Reals c, Bits& exact) {
  using enum Opcode;
  static_assert(Among<Multiply, Divide, Modulo, Round, Floor, Ceiling, Truncate>::has(op));
  const Reals one = reals(Fixed::kScale);
  if constexpr (op == Opcode::Multiply)
    return scale<reach, true>(b, c, one, exact);
  if constexpr (op == Opcode::Divide)
    return scale<reach, false>(b, hn::CopySignToAbs(one, c), hn::Abs(c), exact);
  if constexpr (op == Opcode::Modulo)
    return hn::NegMulAdd(hn::Trunc(scale<reach, false>(b, reals(1), hn::Abs(c), exact)), hn::Abs(c), b);
  const Reals whole = hn::Mul(hn::Trunc(scale<reach, true>(b, reals(1), one, exact)), one);
  const auto away = op == Opcode::Floor     ? hn::Lt(b, whole)
                    : op == Opcode::Ceiling ? hn::Gt(b, whole)
                                            : hn::Ge(hn::Abs(hn::Sub(b, whole)), reals(Fixed::kScale / 2.0));
  return op == Opcode::Truncate ? whole : hn::MaskedAddOr(whole, away, whole, hn::CopySignToAbs(one, b));
}

/// Takes the lanes whose result is not compute()'s out of `exact`.
template <Opcode op, Reach reach>
HWY_INLINE Ints computeVector(Ints b, Ints c, Bits& exact) {
  if constexpr (op == Opcode::Larger || op == Opcode::Smaller) {
    return op == Opcode::Larger ? hn::Max(b, c) : hn::Min(b, c);
  } else if constexpr (op == Opcode::Add || op == Opcode::Subtract || op == Opcode::Abs) {
    const Ints result = op == Opcode::Add ? hn::Add(b, c) : op == Opcode::Abs ? hn::Abs(b) : hn::Sub(b, c);
    const Ints wrongSign =
        op == Opcode::Abs ? result : hn::And(hn::Xor(b, result), hn::Xor(c, op == Opcode::Add ? result : b));
    exact = hn::AndNot(hn::IsNegative(wrongSign), exact);
    return result;
  } else {
    // A number that the conversion rounds makes a narrow product too large, or a quotient 0.
    if constexpr (reach == Reach::Wide || !kConverts)
      exact = hn::And(exact, fitDoubles(b, c));
    return toInts(computeReals<op, reach>(toReals(b), toReals(c), exact));
  }
}

} // namespace bsm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
