#pragma once

#include "runtime/migration.h"

#include <map>
#include <tuple>

namespace bsm {

/// Tallies what a migration cannot carry.
class Losses {
public:
  /// The count to add to, which stays where it is. One that is left at 0 is no loss.
  uint64_t& count(std::string kind, std::string name, std::string reason) {
    return counts_[{std::move(kind), std::move(name), std::move(reason)}];
  }

  std::vector<Migration::Loss> list() const {
    std::vector<Migration::Loss> losses;
    for (const auto& [key, count] : counts_)
      if (const auto& [kind, name, reason] = key; count > 0)
        losses.push_back({kind, name, count, reason});
    return losses;
  }

private:
  std::map<std::tuple<std::string, std::string, std::string>, uint64_t> counts_;
};

/// The commonest reason.
inline constexpr const char* kRemoved = "the content no longer has it";

} // namespace bsm
