#include "runtime/evaluation/offers.h"

#include <llvm/ADT/ScopeExit.h>

#include <algorithm>
#include <span>

namespace bsm {

std::optional<int64_t> Offers::pick(Draws& draws, bool orFirst) {
  const llvm::scope_exit useUp([&] { clear(); });
  const size_t picked = draws.pick(offers_.size(), [&](size_t offer) { return offers_[offer].rank; });
  if (picked < offers_.size())
    return offers_[picked].value;
  return orFirst && !offers_.empty() ? std::optional(offers_.front().value) : std::nullopt;
}

std::vector<int64_t> Offers::best(size_t count) {
  std::vector<int64_t> values(std::min(count, offers_.size()));
  std::ranges::partial_sort(offers_, offers_.begin() + values.size(),
                            [](const Offer& one, const Offer& other) {
                              return one.rank != other.rank ? one.rank > other.rank : one.order < other.order;
                            });
  std::ranges::transform(std::span(offers_).first(values.size()), values.begin(), &Offer::value);
  return values;
}

} // namespace bsm
