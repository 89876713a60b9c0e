#pragma once

#include "runtime/evaluation/random.h"

#include <utility>
#include <vector>

namespace bsm {

/// What an `ordered_` or `random_` scan, a `random_list` or an event's options have put up to be chosen from.
class Offers {
public:
  struct Offer {
    int64_t value;
    int64_t rank;
    size_t order;
  };

  void add(int64_t value, int64_t rank) { offers_.push_back({value, rank, offers_.size()}); }
  void clear() { offers_.clear(); }
  std::vector<Offer> takeAll() { return std::exchange(offers_, {}); }

  /// By weight. If none has any, it gives the first or nothing. Either way the offers are used up.
  std::optional<int64_t> pick(Draws& draws, bool orFirst);
  /// At most `count` values: highest rank first, ties in the order offered.
  std::vector<int64_t> best(size_t count);

private:
  std::vector<Offer> offers_;
};

} // namespace bsm
