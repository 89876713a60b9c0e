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
  NameSet all;
  for (const NameIndex::File& file : mod.names->files)
    for (const Mention& mention : file.names.mentions)
      if (mention.is == Mention::Is::Read && all.insert(mention.name).second)
        ++counts[llvm::StringRef(mod.store.sources.text(mention.range)).split('_').first];
  for (const auto& [prefix, count] : counts)
    if (count >= kLeastNames && 2 * count > all.size() &&
        (mod.knowledge.profile.dialect.tagScope.empty() || prefix.lower() == prefix))
      return prefix.str() + '_';
  return {};
}

} // namespace bsm::games
