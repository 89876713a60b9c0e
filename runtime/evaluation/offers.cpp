#include "runtime/evaluation/offers.h"

#include <llvm/ADT/ScopeExit.h>

#include <algorithm>
#include <span>

namespace bsm {

std::optional<int64_t> Offers::pick(Draws& draws, bool orFirst) {
  const llvm::scope_exit useUp([&] { clear(); });
  const auto weight = [](const Offer& offer) { return std::max<int64_t>(offer.rank, 0); };
  fixed::Wide total = 0;
  for (const Offer& offer : offers_)
    total += weight(offer);
  if (total == 0)
    return orFirst && !offers_.empty() ? std::optional(offers_.front().value) : std::nullopt;
  int dropped = 0;
  while (total >> dropped > INT64_MAX)
    ++dropped;
  fixed::Wide point = fixed::Wide{draws.below(static_cast<uint64_t>(total >> dropped))} << dropped;
  return std::ranges::find_if(offers_, [&](const Offer& offer) { return (point -= weight(offer)) < 0; })
      ->value;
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
