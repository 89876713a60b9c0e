#include "support/fixed.h"

#include <doctest/doctest.h>

#include <random>

using namespace bsm;

namespace {
Fixed number(std::string_view text) { return Fixed::parse(text).value(); }
} // namespace

TEST_CASE("a literal must fit and have five decimals at most") {
  CHECK(number("92233720368547.75807").raw == INT64_MAX);
  CHECK(number("-92233720368547.75808").raw == INT64_MIN);
  CHECK(number("+0.250000000").raw == 25'000);
  for (const char* text : {"92233720368547.75808", "0.000001", "99999999999999999999999", "1.", "-", "1e3"})
    CHECK_FALSE(Fixed::parse(text));
}

TEST_CASE("printing and parsing a number give it back") {
  std::mt19937_64 random(1);
  for (int round = 0; round < 10'000; ++round) {
    const Fixed value{static_cast<int64_t>(random()) >> (random() % 64)};
    REQUIRE(Fixed::parse(value.toString()) == value);
  }
}

TEST_CASE("rounding") {
  CHECK(fixed::round(number("-2.5")) == number("-3"));
  CHECK(fixed::round(number("2.49999")) == number("2"));
  CHECK(fixed::floor(number("-0.1")) == number("-1"));
  CHECK(fixed::ceiling(number("-0.9")) == number("0"));
  CHECK(fixed::divide(number("-2"), number("3")) == number("-0.66666"));
}

TEST_CASE("overflow and division by zero give nothing") {
  CHECK_FALSE(fixed::ceiling({INT64_MAX}));
  CHECK_FALSE(fixed::abs({INT64_MIN}));
  CHECK_FALSE(fixed::divide({INT64_MIN}, number("-1")));
  CHECK_FALSE(fixed::modulo(number("1"), {}));
  CHECK(fixed::modulo({INT64_MIN}, {-1}) == Fixed{});
  CHECK(fixed::multiply({INT64_MAX}, number("1")) == Fixed{INT64_MAX});
}
