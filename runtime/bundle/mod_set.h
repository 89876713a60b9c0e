#pragma once

#include "runtime/bundle/bundle.h"

#include <map>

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

/// Format 1 has a place for each of the first limits. The later ones go by name at the end of a file, and
/// only where a game sets them.
inline constexpr size_t kPlacedLimits = 10;
using NamedLimits = std::map<std::string, uint64_t>;

NamedLimits namedLimitsOf(const Limits& limits);
/// Completes limits whose first ones have been read. False if a name is unknown.
bool setNamedLimits(Limits& limits, const NamedLimits& named);

void transfer(auto& archive, Limits& limits) {
  for (const LimitKey& key : std::span(kLimitKeys).first(kPlacedLimits))
    archive(limits.*key.value);
}

void transfer(auto& archive, ModSet& set) { archive(set.packages, set.limits, set.portionRows); }

} // namespace bsm
