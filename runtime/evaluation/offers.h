#pragma once

#include "runtime/evaluation/random.h"

#include <vector>

namespace bsm {

/// What an `ordered_` or `random_` scan, a `random_list` or an event's options have put up to be chosen from.
class Offers {
public:
  void add(int64_t value, int64_t rank) { offers_.push_back({value, rank, offers_.size()}); }
  void clear() { offers_.clear(); }

  /// By weight. If none has any, it gives the first or nothing. Either way the offers are used up.
  std::optional<int64_t> pick(Draws& draws, bool orFirst);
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
