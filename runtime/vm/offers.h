#pragma once

#include "runtime/vm/random.h"

#include <vector>

namespace bsm {

/// What an `ordered_` or `random_` scan, a `random_list` or an event's options have put up to be chosen from.
class Offers {
public:
  void add(int64_t value, int64_t rank) { offers_.push_back({value, rank, offers_.size()}); }
  void clear() { offers_.clear(); }

  std::optional<int64_t> first() const {
    return offers_.empty() ? std::nullopt : std::optional(offers_[0].value);
  }
  /// By weight, where a negative one is 0. Nothing, and no draw, if all are 0.
  std::optional<int64_t> pick(Draws& draws) const;
  /// At most `count` values: highest rank first, ties in the order offered.
  std::vector<int64_t> best(size_t count);

private:
  struct Offer {
    int64_t value;
    int64_t rank;
    size_t order;
  };
  std::vector<Offer> offers_;
};

} // namespace bsm
