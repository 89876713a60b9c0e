#include "runtime/bundle/mod_set.h"

#include "support/archive.h"
#include "support/format.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/BLAKE3.h>

namespace bsm {
namespace {

const ContentDigest* find(const ContentDigests& packages, const std::string& name) {
  const auto found = std::ranges::find(packages, name, &ContentDigest::name);
  return found == packages.end() ? nullptr : &*found;
}

std::vector<std::string> packageDifferences(const ContentDigests& now, const ContentDigests& saved) {
  std::vector<std::string> differences;
  for (const ContentDigest& package : saved) {
    if (const ContentDigest* same = find(now, package.name); !same)
      differences.push_back(formatted("`{}` is missing", package.name));
    else if (same->digest != package.digest)
      differences.push_back(formatted("the content of `{}` has changed", package.name));
  }
  for (const ContentDigest& package : now)
    if (!find(saved, package.name))
      differences.push_back(formatted("`{}` has been added", package.name));
  if (differences.empty() && now != saved) {
    const auto names = llvm::map_range(saved, [](const ContentDigest& package) { return package.name; });
    differences.push_back("the load order was " + llvm::join(llvm::to_vector(names), ", "));
  }
  return differences;
}

} // namespace

NamedLimits namedLimitsOf(const Limits& limits) {
  NamedLimits named;
  for (const LimitKey& key : std::span(kLimitKeys).subspan(kPlacedLimits))
    if (limits.*key.value != key.defaultIn(limits))
      named.emplace(key.name, limits.*key.value);
  return named;
}

bool setNamedLimits(Limits& limits, const NamedLimits& named) {
  for (const LimitKey& key : std::span(kLimitKeys).subspan(kPlacedLimits)) {
    const auto found = named.find(std::string(key.name));
    limits.*key.value = found == named.end() ? key.defaultIn(limits) : found->second;
  }
  return namedLimitsOf(limits) == named;
}

ModSet ModSet::of(const Bundle& bundle) {
  return {bundle.packages, bundle.settings.limits, bundle.settings.portionRows};
}

std::string ModSet::digest() const {
  const std::string bytes = ArchiveWriter::encode(*this, namedLimitsOf(limits));
  return llvm::toHex(llvm::BLAKE3::hash<sizeof(Digest)>(llvm::arrayRefFromStringRef(bytes)),
                     /*LowerCase=*/true);
}

std::vector<std::string> ModSet::differencesFrom(const ModSet& saved) const {
  std::vector<std::string> differences = packageDifferences(packages, saved.packages);
  const auto compare = [&](std::string_view name, uint64_t now, uint64_t then) {
    if (now != then)
      differences.push_back(formatted("`{}` was {} and is now {}", name, then, now));
  };
  for (const LimitKey& key : kLimitKeys)
    if (limits.*key.value != key.defaultIn(limits) || saved.limits.*key.value != key.defaultIn(saved.limits))
      compare(key.name, limits.*key.value, saved.limits.*key.value);
  compare("portion_rows", portionRows, saved.portionRows);
  return differences;
}

} // namespace bsm
