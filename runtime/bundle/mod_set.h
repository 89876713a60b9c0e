#pragma once

#include "runtime/bundle/bundle.h"

namespace bsm {

/// All that decides what a game does. Two machines can play together, and a save loads, only if theirs match.
struct ModSet {
  ContentDigests packages;
  Limits limits;
  uint32_t portionRows = 0;

  static ModSet of(const Bundle& bundle);

  /// In hexadecimal.
  std::string digest() const;
  /// How this one differs from the one that a save was made with; empty if it does not.
  std::vector<std::string> differencesFrom(const ModSet& saved) const;
};

void transfer(auto& archive, ContentDigest& package) { archive(package.name, package.digest); }

void transfer(auto& archive, Limits& limits) {
  for (const LimitKey& key : kLimitKeys)
    archive(limits.*key.value);
}

void transfer(auto& archive, ModSet& set) { archive(set.packages, set.limits, set.portionRows); }

} // namespace bsm
