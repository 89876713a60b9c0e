#include "runtime/bytecode/functions.h"
#include "runtime/stable_hash.h"

#include <doctest/doctest.h>
#include <llvm/ADT/APInt.h>

#include <cmath>
#include <random>
#include <vector>

using namespace bsm;

namespace {

/// A count of 2^-192, in integers too wide to overflow. The series below share no step with those under test.
using Exact = llvm::APInt;
constexpr unsigned kExactBits = 512;
constexpr unsigned kExactPoint = 192;

Exact exactCount(int64_t value) { return {kExactBits, static_cast<uint64_t>(value), /*isSigned=*/true}; }
Exact exactOf(Fixed value) { return exactCount(value.raw).shl(kExactPoint).sdiv(Fixed::kScale); }
Exact exactProduct(const Exact& a, const Exact& b) { return (a * b).ashr(kExactPoint); }
const Exact kExactOne = exactCount(1).shl(kExactPoint);

/// Taylor's series of a 256th of it, squared eight times.
Exact exactExp(const Exact& exponent) {
  Exact sum = exactCount(0);
  Exact term = kExactOne;
  for (int64_t count = 1; !term.isZero(); ++count) {
    sum += term;
    term = exactProduct(term, exponent).sdiv(256 * count);
  }
  for (int round = 0; round < 8; ++round)
    sum = exactProduct(sum, sum);
  return sum;
}

/// Newton's method, which doubles the 40 bits that it starts from in each round.
Exact exactLn(const Exact& value) {
  const int dropped = static_cast<int>(value.getActiveBits()) - 53;
  const double rough =
      std::log(std::ldexp(value.lshr(dropped).getZExtValue(), dropped - static_cast<int>(kExactPoint)));
  Exact guess = exactCount(std::llround(std::ldexp(rough, 50))).shl(kExactPoint - 50);
  for (int round = 0; round < 2; ++round)
    guess += exactProduct(value, exactExp(-guess)) - kExactOne;
  return guess;
}

/// Within 0.51 of a unit; or nothing, if that is past the largest number.
bool isNearest(fixed::Result result, const Exact& exact) {
  const Exact hundredths = (exact * (Fixed::kScale * 100)).ashr(kExactPoint);
  if (!result)
    return hundredths.sgt(exactCount(INT64_MAX) * 100 + 49) ||
           hundredths.slt(exactCount(INT64_MIN) * 100 - 49);
  return (exactCount(result->raw) * 100 - hundredths).abs().sle(51);
}

bool isNearestPower(Fixed base, Fixed exponent) {
  const fixed::Result result = fixed::pow(base, exponent);
  if (base.raw < 0 && !exponent.isWhole())
    return !result;
  const Exact logarithm = exactProduct(exactLn(exactOf(base).abs()), exactOf(exponent));
  if (logarithm.abs().sgt(kExactOne * 40))
    return result == (logarithm.isNegative() ? fixed::Result(Fixed()) : std::nullopt);
  const bool isNegative = base.raw < 0 && exponent.toInteger() % 2 != 0;
  return isNearest(result, isNegative ? -exactExp(logarithm) : exactExp(logarithm));
}

/// Above 0: those beside each power of two, 1 and the largest, and random ones of every size.
std::vector<Fixed> numbersOfEverySize() {
  std::vector<Fixed> numbers{{1}, {99'999}, {100'000}, {100'001}, {INT64_MAX}};
  for (int bit = 1; bit < 63; ++bit)
    for (const int64_t beside : {-1, 0, 1})
      numbers.push_back({(int64_t{1} << bit) + beside});
  std::mt19937_64 random(1);
  for (int count = 0; count < 1000; ++count)
    numbers.push_back({std::max<int64_t>(1, random() >> (1 + count % 63))});
  return numbers;
}

/// From where the result rounds to 0 to where it overflows.
Fixed anyExponent(std::mt19937_64& random) {
  return {static_cast<int64_t>(random() % 4'600'000) - 1'300'000};
}

} // namespace

TEST_CASE("functions: sqrt and ln give the nearest number") {
  for (const Fixed number : numbersOfEverySize()) {
    CAPTURE(number.raw);
    const fixed::Wide twice = 2 * fixed::Wide{fixed::sqrt(number).value().raw};
    const fixed::Wide square = 4 * fixed::Wide{number.raw} * Fixed::kScale;
    REQUIRE(((twice - 1) * (twice - 1) <= square && square <= (twice + 1) * (twice + 1)));
    REQUIRE(isNearest(fixed::ln(number), exactLn(exactOf(number))));
  }
}

TEST_CASE("functions: exp gives the nearest number, up to the largest") {
  std::mt19937_64 random(2);
  std::vector<Fixed> exponents{{0}, {1}, {-1}, {-1'220'607}, {-1'220'608}, {3'215'534}, {3'215'535}};
  for (int count = 0; count < 2000; ++count)
    exponents.push_back(anyExponent(random));
  for (const Fixed exponent : exponents) {
    CAPTURE(exponent.raw);
    REQUIRE(isNearest(fixed::exp(exponent), exactExp(exactOf(exponent))));
  }
}

TEST_CASE("functions: pow gives the nearest number") {
  std::mt19937_64 random(3);
  std::vector<Fixed> bases = numbersOfEverySize();
  // Beside 1, exponents are largest and errors grow most.
  for (int count = 0; count < 300; ++count)
    bases.push_back({Fixed::kScale - 50 + count / 3});
  for (const Fixed base : bases) {
    const Fixed exponent =
        fixed::divide(anyExponent(random), fixed::ln(base).value()).value_or(Fixed{INT64_MAX});
    CAPTURE(base.raw);
    CAPTURE(exponent.raw);
    REQUIRE(isNearestPower(base, exponent));
    REQUIRE(isNearestPower({-base.raw}, fixed::truncate(exponent)));
    REQUIRE(fixed::pow(base, Fixed::whole(1)) == base);
  }
  for (const int64_t base :
       {INT64_MIN, int64_t{-100'000}, int64_t{-1}, int64_t{1}, int64_t{100'001}, INT64_MAX})
    for (const int64_t exponent :
         {INT64_MIN, int64_t{-100'000}, int64_t{0}, int64_t{1}, int64_t{100'000}, INT64_MAX})
      REQUIRE(isNearestPower({base}, {exponent}));
}

TEST_CASE("functions: outside their domain they give nothing") {
  CHECK(!fixed::sqrt({-1}));
  CHECK(fixed::sqrt({0}) == Fixed());
  CHECK(!fixed::ln({0}));
  CHECK(!fixed::ln({INT64_MIN}));
  CHECK(!fixed::exp({INT64_MAX}));
  CHECK(fixed::exp({INT64_MIN}) == Fixed());
  CHECK(!fixed::pow({0}, {-1}));
  CHECK(fixed::pow({0}, {0}) == Fixed::whole(1));
  CHECK(fixed::pow({0}, {1}) == Fixed());
}

TEST_CASE("functions: every compiler and processor gives the same bits") {
  std::mt19937_64 random(4);
  uint64_t hash = 0;
  for (const Fixed number : numbersOfEverySize()) {
    const Fixed exponent = anyExponent(random);
    for (const fixed::Result result : {fixed::sqrt(number), fixed::ln(number), fixed::exp(exponent),
                                       fixed::pow(number, {exponent.raw / 16})})
      hash = stableHash(hash, result.value_or(Fixed{-1}).raw);
  }
  CHECK(hash == 14'574'662'930'739'441'705U);
}
