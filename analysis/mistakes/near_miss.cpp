#include "analysis/mistakes/near_miss.h"

namespace bsm::games {

std::string nearMiss(llvm::StringRef word, Slips slips, llvm::function_ref<bool(llvm::StringRef)> fits) {
  constexpr size_t kShortest = 4;
  constexpr size_t kLongest = 100;
  if (word.size() < kShortest || word.size() > kLongest)
    return {};
  const Name written(word);
  std::string tried;
  const auto attempt = [&](size_t at, size_t removed, llvm::StringRef added) {
    tried.assign(word.take_front(at)).append(added).append(word.drop_front(at + removed));
    return Name(tried) != written && fits(tried);
  };
  for (size_t at = 0; at + 1 < word.size(); ++at)
    if (const char pair[] = {word[at + 1], word[at]};
        !(llvm::isDigit(pair[0]) && llvm::isDigit(pair[1])) && attempt(at, 2, {pair, 2}))
      return tried;
  if (slips == Slips::Swaps)
    return {};
  for (size_t at = 0; at <= word.size(); ++at) {
    const bool isLetter = at < word.size() && !llvm::isDigit(word[at]);
    if (isLetter && attempt(at, 1, ""))
      return tried;
    const bool upper = llvm::isUpper(word[std::min(at, word.size() - 1)]);
    for (const char letter : llvm::StringRef("_abcdefghijklmnopqrstuvwxyz"))
      if (const char added = upper ? llvm::toUpper(letter) : letter;
          attempt(at, 0, {&added, 1}) || (isLetter && attempt(at, 1, {&added, 1})))
        return tried;
  }
  return {};
}

bool isRare(llvm::StringRef word, const Mod& mod) {
  bool rare = false;
  forEachIdentifier(word, [&](llvm::StringRef identifier) {
    const Name name(identifier);
    rare |= mod.names->timesWritten(name) <= 2 && !mod.knowledge.identifiers.contains(name);
  });
  return rare;
}

bool hasStrangeSyllable(llvm::StringRef word, const Mod& mod) {
  bool strange = false;
  forEachIdentifier(word, [&](llvm::StringRef identifier) {
    for (const llvm::StringRef syllable : llvm::split(identifier, '_'))
      strange |=
          mod.names->wordsWith(Name(syllable)) <= 2 && !mod.knowledge.syllables.contains(Name(syllable));
  });
  return strange;
}

} // namespace bsm::games
