// A result has up to 63 bits, and an exponent can magnify the error of a logarithm by 22 more. So these work
// with 120 bits after the point, and round once.

#include "runtime/bytecode/functions.h"

#include <algorithm>
#include <array>
#include <bit>

namespace bsm::fixed {
namespace {

/// Counts of 2^-kPoint, without and with a sign.
__extension__ using Real = unsigned __int128;
using SignedReal = Wide;
constexpr int kPoint = 120;
constexpr Real kRealOne = Real{1} << kPoint;

Real magnitudeOf(Wide value) { return value < 0 ? -value : value; }

/// Both are below 16.
constexpr Real times(Real a, Real b) {
  a <<= 4;
  b <<= 4;
  const auto high = [](Real value) { return value >> 64; };
  const auto low = [](Real value) { return Real{static_cast<uint64_t>(value)}; };
  return high(a) * high(b) + high(high(a) * low(b)) + high(low(a) * high(b));
}

/// ln(a / b), for b <= a <= 2b < 2^60, by the series of artanh.
Real slowLogarithm(uint64_t a, uint64_t b) {
  constexpr int kHalf = kPoint / 2;
  const Real scaled = Real{a - b} << kHalf;
  const Real ratio = (scaled / (a + b) << kHalf) + (scaled % (a + b) << kHalf) / (a + b);
  Real sum = 0;
  for (Real power = ratio, odd = 1; power != 0; power = times(power, times(ratio, ratio)), odd += 2)
    sum += power / odd;
  return 2 * sum;
}

Real slowExponential(Real exponent) {
  Real sum = 0;
  for (Real term = kRealOne, count = 1; term != 0; term = times(term, exponent) / count++)
    sum += term;
  return sum;
}

/// Tables bring an argument within 1/128 of a known point, from where a short series does the rest.
class Logarithms {
public:
  /// Each term of a logarithm's series is good for 7 bits.
  static constexpr size_t kTermsForResult = 4;
  static constexpr size_t kTermsForPower = 14;

  static const Logarithms& get() {
    static const Logarithms kTables;
    return kTables;
  }

  /// Of the size of a number that is not 0.
  SignedReal ln(Fixed a, size_t terms) const { return lnOfCount(magnitudeOf(a.raw), terms) - lnScale_; }

  /// e^exponent as a count of 0.00001, or 2^64 if it is more. The exponent is within 64 of 0.
  Wide exp(SignedReal exponent) const {
    // Four times the result, so that all that does not round to 0 has an exponent above 0.
    const SignedReal shifted = exponent + lnScale_ + 2 * static_cast<SignedReal>(ln2_);
    if (shifted < 0)
      return 0;
    const Real step = ln2_ / kPoints;
    const uint64_t steps = static_cast<uint64_t>(shifted >> 64) / (static_cast<uint64_t>(step >> 64) + 1);
    const int doublings = static_cast<int>(steps / kPoints) - 2;
    if (doublings >= 64)
      return Wide{1} << 64;
    const Real rest = shifted - steps * step;
    Real series = 0;
    for (size_t term = inverseFactorials_.size(); term-- > 0;)
      series = inverseFactorials_[term] + times(rest, series);
    return ((times(powersOfTwo_[steps % kPoints], series) >> (kPoint - doublings - 1)) + 1) / 2;
  }

private:
  static constexpr int kPointBits = 7;
  static constexpr size_t kPoints = 1 << kPointBits;
  static constexpr int kReciprocalBits = 32;

  Logarithms() : ln2_(slowLogarithm(2, 1)) {
    constexpr uint64_t kUnit = uint64_t{1} << kReciprocalBits;
    for (size_t point = 0; point < kPoints; ++point) {
      reciprocals_[point] = (kUnit * kPoints - 1) / (kPoints + point) + 1;
      logarithms_[point] = slowLogarithm(kUnit, reciprocals_[point]);
      powersOfTwo_[point] = slowExponential(ln2_ / kPoints * point);
    }
    for (size_t term = 0; term < inverses_.size(); ++term)
      inverses_[term] = kRealOne / (term + 1);
    for (size_t term = 0; term < inverseFactorials_.size(); ++term)
      inverseFactorials_[term] = term == 0 ? kRealOne : inverseFactorials_[term - 1] / term;
    lnScale_ = lnOfCount(Fixed::kScale, kTermsForPower);
  }

  SignedReal lnOfCount(uint64_t count, size_t terms) const {
    const int doublings = std::bit_width(count) - 1;
    const uint64_t mantissa = count << (63 - doublings);
    const size_t point = (mantissa >> (63 - kPointBits)) - kPoints;
    const Real rest = (Real{mantissa} * reciprocals_[point] << (kPoint - 63 - kReciprocalBits)) - kRealOne;
    Real series = 0;
    while (terms-- > 0)
      series = times(rest, inverses_[terms] - series);
    return doublings * ln2_ + logarithms_[point] + series;
  }

  Real ln2_;
  SignedReal lnScale_ = 0;
  /// For 1 + point / 128: its reciprocal, rounded up, and the logarithm that multiplying by that takes off.
  std::array<uint64_t, kPoints> reciprocals_{};
  std::array<Real, kPoints> logarithms_{};
  /// 2^(point / 128).
  std::array<Real, kPoints> powersOfTwo_{};
  std::array<Real, kTermsForPower> inverses_{};
  std::array<Real, 9> inverseFactorials_{};
};

/// e^(factor * logarithm), as Logarithms::exp() gives it.
Wide exponential(Fixed factor, SignedReal logarithm) {
  constexpr int kRoom = 20;
  constexpr Real kLargest = Real{64} << (kPoint - kRoom);
  Real product = 0;
  const bool overflows =
      __builtin_mul_overflow(magnitudeOf(logarithm) >> kRoom, magnitudeOf(factor.raw), &product);
  const SignedReal size = (overflows ? kLargest : std::min(kLargest, product / Fixed::kScale)) << kRoom;
  return Logarithms::get().exp((factor.raw < 0) != (logarithm < 0) ? -size : size);
}

/// By Newton's method, from a guess that is too large.
template <typename Count>
int64_t nearestRoot(Count square, uint64_t guess) {
  for (uint64_t better = 0; (better = (guess + static_cast<uint64_t>(square / guess)) / 2) < guess;)
    guess = better;
  return guess + (square - Count{guess} * guess > guess ? 1 : 0);
}

} // namespace

Result pow(Fixed base, Fixed exponent) {
  if (base.raw == 0)
    return exponent.raw < 0 ? Result() : Fixed::whole(exponent.raw == 0 ? 1 : 0);
  if (base.raw < 0 && !exponent.isWhole())
    return std::nullopt;
  const Wide size = exponential(exponent, Logarithms::get().ln(base, Logarithms::kTermsForPower));
  return narrow(base.raw < 0 && exponent.toInteger() % 2 != 0 ? -size : size);
}

Result sqrt(Fixed a) {
  if (a.raw <= 0)
    return a.raw == 0 ? Result(a) : std::nullopt;
  constexpr int kScaleBits = std::bit_width(uint64_t{Fixed::kScale});
  const int bits = std::bit_width(static_cast<uint64_t>(a.raw)) + kScaleBits;
  const uint64_t guess = uint64_t{1} << ((bits + 1) / 2);
  const Real square = magnitudeOf(a.raw) * Fixed::kScale;
  return Fixed{bits <= 64 ? nearestRoot(static_cast<uint64_t>(square), guess) : nearestRoot(square, guess)};
}

Result ln(Fixed a) {
  if (a.raw <= 0)
    return std::nullopt;
  const SignedReal coarse = Logarithms::get().ln(a, Logarithms::kTermsForResult) >> 64;
  return narrow(((coarse * Fixed::kScale >> (kPoint - 64 - 1)) + 1) >> 1);
}

Result exp(Fixed a) { return narrow(exponential(a, kRealOne)); }

} // namespace bsm::fixed
