#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace bsm {

/// The language's number: a signed 64-bit count of 0.00001.
struct Fixed {
  static constexpr int64_t kScale = 100'000;
  static constexpr int kDecimals = 5;
  int64_t raw = 0;

  /// `count` must fit.
  static constexpr Fixed whole(int64_t count) { return {count * kScale}; }

  /// Whether `text` is written as a number: an optional sign, digits, optional decimals.
  static bool isLiteral(std::string_view text);
  /// Nothing if `text` is no literal, does not fit, or has a non-zero sixth decimal.
  static std::optional<Fixed> parse(std::string_view text);

  constexpr bool isWhole() const { return raw % kScale == 0; }
  /// Cut toward zero.
  constexpr int64_t toInteger() const { return raw / kScale; }
  constexpr double toDouble() const { return static_cast<double>(raw) / kScale; }
  /// Exact decimals, with no trailing zeros.
  std::string toString() const;

  friend constexpr auto operator<=>(Fixed, Fixed) = default;
};

/// Each operation gives nothing on overflow and on division by zero.
namespace fixed {

using Result = std::optional<Fixed>;
__extension__ using Wide = __int128;

constexpr Result narrow(Wide raw) {
  return raw == static_cast<int64_t>(raw) ? Result({static_cast<int64_t>(raw)}) : std::nullopt;
}

constexpr Result add(Fixed a, Fixed b) {
  return __builtin_add_overflow(a.raw, b.raw, &a.raw) ? std::nullopt : Result(a);
}

constexpr Result subtract(Fixed a, Fixed b) {
  return __builtin_sub_overflow(a.raw, b.raw, &a.raw) ? std::nullopt : Result(a);
}

/// a * b / c, exact and then cut toward zero.
constexpr Result scale(int64_t a, int64_t b, int64_t c) {
  if (c == 0)
    return std::nullopt;
  // 128-bit division is a library call, so it is kept for the products that need it.
  if (int64_t product = 0; !__builtin_mul_overflow(a, b, &product) && (c != -1 || product != INT64_MIN))
      [[likely]]
    return Fixed{product / c};
  return narrow(Wide{a} * b / c);
}

constexpr Result multiply(Fixed a, Fixed b) { return scale(a.raw, b.raw, Fixed::kScale); }
constexpr Result divide(Fixed a, Fixed b) { return scale(a.raw, Fixed::kScale, b.raw); }

/// Takes the sign of `a`.
constexpr Result modulo(Fixed a, Fixed b) {
  if (b.raw == 0)
    return std::nullopt;
  return Fixed{b.raw == -1 ? 0 : a.raw % b.raw};
}

constexpr Fixed truncate(Fixed a) { return Fixed::whole(a.toInteger()); }
constexpr Result abs(Fixed a) { return a.raw < 0 ? subtract({}, a) : a; }
constexpr Result floor(Fixed a) { return subtract(truncate(a), Fixed::whole(a < truncate(a) ? 1 : 0)); }
constexpr Result ceiling(Fixed a) { return add(truncate(a), Fixed::whole(a > truncate(a) ? 1 : 0)); }

/// Takes halves away from zero.
constexpr Result round(Fixed a) {
  return add(truncate(a), Fixed::whole(a.raw % Fixed::kScale / (Fixed::kScale / 2)));
}

} // namespace fixed
} // namespace bsm
