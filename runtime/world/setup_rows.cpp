#include "runtime/world/setup_rows.h"

#include "runtime/stable_hash.h"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace bsm {

SetupRows::SetupRows(std::vector<uint64_t> serials, std::vector<std::string> gone) : gone_(std::move(gone)) {
  if (!std::ranges::equal(serials, std::views::iota(uint64_t{0}, uint64_t{serials.size()})))
    serials_ = std::move(serials);
  positionsBySerial_.resize(serials_.size());
  std::iota(positionsBySerial_.begin(), positionsBySerial_.end(), 0);
  std::ranges::stable_sort(positionsBySerial_, {}, [&](uint32_t position) { return serials_[position]; });
  for (const uint64_t serial : serials_)
    hash_ = stableHash(hash_, serial);
  for (const std::string& name : gone_)
    hash_ += hashText(name);
}

uint64_t SetupRows::serialAt(uint64_t position) const {
  if (serials_.empty())
    return position;
  return position < serials_.size() ? serials_[position] : kNone;
}

uint64_t SetupRows::positionOf(uint64_t serial) const {
  if (serials_.empty())
    return serial;
  const auto found =
      std::ranges::lower_bound(positionsBySerial_, serial, {}, [&](uint32_t each) { return serials_[each]; });
  return found != positionsBySerial_.end() && serials_[*found] == serial ? *found : kNone;
}

bool SetupRows::areDistinct() const {
  return std::ranges::adjacent_find(positionsBySerial_, {}, [&](uint32_t each) { return serials_[each]; }) ==
         positionsBySerial_.end();
}

} // namespace bsm
