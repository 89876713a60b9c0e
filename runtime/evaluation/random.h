#pragma once

#include "runtime/stable_hash.h"
#include "support/fixed.h"

#include <algorithm>

namespace bsm {

/// The draws of one evaluation. Each is a hash of what names the evaluation and of its own number, so no draw
/// depends on another evaluation, or on threads.
class Draws {
public:
  /// What an entry point's evaluations share on one day. `position` tells commands and timers apart.
  static uint64_t source(uint64_t seed, int64_t day, uint64_t entryHash, uint64_t position) {
    return stableHash(seed, day, entryHash, position);
  }

  Draws() = default;
  Draws(uint64_t source, uint64_t serial) : state_(scramble(source + serial * kGoldenRatio)) {}

  uint64_t next() { return scramble(state_ += kGoldenRatio); }
  /// From 0 up to `count`, which is left out.
  uint64_t below(uint64_t count) { return static_cast<uint64_t>((fixed::Wide{next() >> 1} * count) >> 63); }
  /// From 0 up to 100, which is left out. A chance comes true if it is above this.
  Fixed percentile() { return {static_cast<int64_t>(((next() >> 32) * Fixed::whole(100).raw) >> 32)}; }

  /// A number between the two, which are included. It is whole if both are, or with `cutBounds`.
  Fixed between(Fixed one, Fixed other, bool cutBounds) {
    const auto [low, high] = std::minmax(one, other);
    if (cutBounds || (low.isWhole() && high.isWhole()))
      return Fixed::whole(low.toInteger() +
                          static_cast<int64_t>(below(high.toInteger() - low.toInteger() + 1)));
    // There can be 2^64 of them, which is more than below() takes.
    __extension__ using Unsigned = unsigned __int128;
    const Unsigned count = fixed::Wide{high.raw} - low.raw + 1;
    return {static_cast<int64_t>(low.raw + static_cast<fixed::Wide>((next() * count) >> 64))};
  }

  /// One of `count`, by `weightOf(position)`, where a negative weight is 0. If all are 0 there is no draw,
  /// and it gives `count`.
  size_t pick(size_t count, auto weightOf) {
    const auto weight = [&](size_t position) { return std::max<int64_t>(weightOf(position), 0); };
    fixed::Wide total = 0;
    for (size_t position = 0; position < count; ++position)
      total += weight(position);
    if (total == 0)
      return count;
    int dropped = 0;
    for (; total > INT64_MAX; total >>= 1)
      ++dropped;
    fixed::Wide point = fixed::Wide{below(static_cast<uint64_t>(total))} << dropped;
    // Counting has no branch on the draw, which the processor could not foresee.
    size_t passed = 0;
    for (size_t position = 0; position + 1 < count; ++position)
      passed += (point -= weight(position)) >= 0;
    return passed;
  }

private:
  uint64_t state_ = 0;
};

} // namespace bsm
