// compute() on vectors, for the numbers that allow it. Like kernels.cpp, which includes it, this is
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

/// How large the products may be: those that one double holds, or two. Two need fused multiplies.
enum class Reach : uint8_t { Narrow, Wide };

/// Whether it is worked out without doubles.
constexpr bool staysWhole(Opcode op) {
  return Among<Opcode::Add, Opcode::Subtract, Opcode::Larger, Opcode::Smaller, Opcode::Abs>::has(op);
}

/// Whether one instruction turns 64-bit integers into doubles.
inline constexpr bool kConverts = !HWY_ARCH_X86 || HWY_TARGET <= HWY_AVX3;
/// Adding this to a double below 2^51 rounds it to a whole number, and leaves that in the low bits.
inline constexpr double kRounder = 0x1.8p52;

HWY_INLINE Ints ints(int64_t value) { return hn::Set(kInts, value); }
HWY_INLINE Reals reals(double value) { return hn::Set(kReals, value); }

/// Exact for what gives less than 2^51. Any other number gives at least that much, or no number.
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

/// Gathers the reasons to doubt the results of a few vectors, so that one test serves for them all.
struct Doubts {
  /// The lanes of the vector in hand that matter.
  Bits wanted;
  Reals squares;
  Ints signs;

  HWY_INLINE void unlessSmall(Reals value) {
    const Reals some = hn::IfThenElseZero(hn::RebindMask(kReals, wanted), value);
    squares = hn::MulAdd(some, some, squares);
  }
  HWY_INLINE void ifNegative(Ints value) { signs = hn::Or(signs, hn::IfThenElseZero(wanted, value)); }

  /// False only if all that had to be small was below 2^51, and nothing was negative.
  HWY_INLINE bool any() const {
    return !hn::AllTrue(kReals, hn::Lt(squares, reals(0x1p102))) ||
           !hn::AllFalse(kInts, hn::IsNegative(signs));
  }
};

/// Once it is cut toward zero, fixed::scale(). With a wide reach, the divisor must not be negative.
template <Reach reach, bool byScale>
HWY_INLINE Reals scale(Reals a, Reals b, Reals divisor, Doubts& doubts) {
  const Reals high = hn::Mul(a, b);
  // This reciprocal is rounded up, so that a whole quotient is not cut to the one below.
  const Reals rough = byScale ? hn::Mul(high, reals(1.0 / Fixed::kScale)) : hn::Div(high, divisor);
  if constexpr (reach == Reach::Narrow) {
    // A factor that toReals() has spoilt makes this too large, and such a divisor rightly gives 0.
    doubts.unlessSmall(high);
    return rough;
  }
  // The estimate is at most one too far from zero. The remainder, which fused multiplies find without
  // rounding, tells when.
  doubts.unlessSmall(hn::Mul(rough, reals(4)));
  const Reals low = hn::MulSub(a, b, high);
  const Reals estimate = hn::Sub(hn::Add(rough, reals(kRounder)), reals(kRounder));
  const Reals remainder = hn::Add(hn::NegMulAdd(estimate, divisor, high), low);
  const auto tooFar = hn::Lt(hn::Mul(remainder, high), hn::Zero(kReals));
  return hn::MaskedSubOr(estimate, tooFar, estimate, hn::CopySignToAbs(reals(1), high));
}

/// The opcodes that divide, on whole numbers held as doubles.
template <Opcode op, Reach reach>
HWY_INLINE Reals computeReals(Reals b, Reals c, Doubts& doubts) {
  using enum Opcode;
  static_assert(Among<Multiply, Divide, Modulo, Round, Floor, Ceiling, Truncate>::has(op));
  const Reals one = reals(Fixed::kScale);
  if constexpr (op == Opcode::Multiply)
    return scale<reach, true>(b, c, one, doubts);
  if constexpr (op == Opcode::Divide && reach == Reach::Narrow)
    return scale<reach, false>(b, one, c, doubts);
  if constexpr (op == Opcode::Divide)
    return scale<reach, false>(b, hn::CopySignToAbs(one, c), hn::Abs(c), doubts);
  if constexpr (op == Opcode::Modulo)
    return hn::NegMulAdd(hn::Trunc(scale<reach, false>(b, reals(1), hn::Abs(c), doubts)), hn::Abs(c), b);
  const Reals whole = hn::Mul(hn::Trunc(scale<reach, true>(b, reals(1), one, doubts)), one);
  const auto away = op == Opcode::Floor     ? hn::Lt(b, whole)
                    : op == Opcode::Ceiling ? hn::Gt(b, whole)
                                            : hn::Ge(hn::Abs(hn::Sub(b, whole)), reals(Fixed::kScale / 2.0));
  return op == Opcode::Truncate ? whole : hn::MaskedAddOr(whole, away, whole, hn::CopySignToAbs(one, b));
}

/// Gives what compute() does, unless it adds to the doubts.
template <Opcode op, Reach reach>
HWY_INLINE Ints computeVector(Ints b, Ints c, Doubts& doubts) {
  if constexpr (op == Opcode::Larger || op == Opcode::Smaller) {
    return op == Opcode::Larger ? hn::Max(b, c) : hn::Min(b, c);
  } else if constexpr (staysWhole(op)) {
    const Ints result = op == Opcode::Add ? hn::Add(b, c) : op == Opcode::Abs ? hn::Abs(b) : hn::Sub(b, c);
    doubts.ifNegative(
        op == Opcode::Abs ? result : hn::And(hn::Xor(b, result), hn::Xor(c, op == Opcode::Add ? result : b)));
    return result;
  } else {
    const Reals result = computeReals<op, reach>(toReals(b), toReals(c), doubts);
    if constexpr (reach == Reach::Wide || op == Opcode::Modulo) {
      doubts.unlessSmall(toReals(b));
      doubts.unlessSmall(toReals(c));
    }
    // This also catches a division by zero.
    if constexpr (op != Opcode::Multiply)
      doubts.unlessSmall(result);
    return toInts(result);
  }
}

} // namespace bsm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
