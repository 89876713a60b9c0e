#pragma once

#include "analysis/cost/sizes.h"

namespace bsm::cost {

/// The most members that some statements can visit. Run on one row, that is `one`. Run once on each of n
/// different rows it is also at most n x `each` + `shared`, because those rows' collections have no member in
/// common, provided that none of the `links` that make the collections changes meanwhile.
struct Bound {
  double one = 0;
  double each = 0;
  double shared = 0;
  uint64_t links = 0;

  /// For statements that may run on the same row every time.
  static Bound onAnyRow(double members) { return {members, members}; }

  double overRows(double rows, uint64_t changedLinks) const {
    const double apart = product(rows, one);
    return links & changedLinks ? apart : std::min(apart, product(rows, each) + shared);
  }

  Bound times(double count) const {
    return {product(one, count), product(each, count), product(shared, count), links};
  }

  friend Bound operator+(const Bound& a, const Bound& b) {
    return {a.one + b.one, a.each + b.each, a.shared + b.shared, a.links | b.links};
  }

  /// Each row may take another of the two, so both may scan all that is shared.
  friend Bound either(const Bound& a, const Bound& b) {
    return {std::max(a.one, b.one), std::max(a.each, b.each), a.shared + b.shared, a.links | b.links};
  }
};

} // namespace bsm::cost
