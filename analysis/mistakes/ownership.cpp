#include "analysis/mistakes/ownership.h"

namespace bsm::games {

bool isOwned(llvm::StringRef word, const Mod& mod) {
  return llvm::any_of(mod.project.lint.prefixes,
                      [&](llvm::StringRef prefix) { return word.starts_with_insensitive(prefix); });
}

/// A game has prefixes too, for countries and add-ons. But none of them starts most of the variables and
/// flags that a large mod reads.
std::string findUsualPrefix(const Mod& mod) {
  constexpr size_t kLeastNames = 100;
  if (mod.knowledge.fromGame || !mod.project.missingDependencies.empty())
    return {};
  llvm::StringMap<size_t> counts;
  size_t all = 0;
  for (const auto& mentions : mod.names->mentions.values())
    if (const auto read = std::ranges::find(mentions, Mention::Is::Read, &Mention::is);
        read != mentions.end()) {
      ++all;
      ++counts[llvm::StringRef(mod.store.sources.text(read->range)).split('_').first];
    }
  for (const auto& [prefix, count] : counts)
    if (count >= kLeastNames && 2 * count > all &&
        (mod.knowledge.profile.dialect.tagScope.empty() || prefix.lower() == prefix))
      return prefix.str() + '_';
  return {};
}

} // namespace bsm::games
