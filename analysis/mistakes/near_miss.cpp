#include "analysis/mistakes/near_miss.h"

namespace bsm::games {

std::string nearMiss(llvm::StringRef word, Slips slips, llvm::function_ref<bool(llvm::StringRef)> fits) {
  constexpr size_t kShortest = 4;
  constexpr size_t kLongest = 100;
  const auto differ = [](char a, char b) { return llvm::toLower(a) != llvm::toLower(b); };
  if (word.size() < kShortest || word.size() > kLongest || !llvm::isASCII(word))
    return {};
  std::string tried = word.str();
  for (size_t at = 0; at + 1 < word.size(); ++at) {
    std::swap(tried[at], tried[at + 1]);
    if (differ(word[at], word[at + 1]) && !llvm::all_of(word.substr(at, 2), llvm::isDigit) && fits(tried))
      return tried;
    std::swap(tried[at], tried[at + 1]);
  }
  if (slips == Slips::Swaps)
    return {};

  const auto fitsWithout = [&](size_t at, size_t removed) {
    return fits(tried.assign(word).erase(at, removed));
  };
  std::string longer;
  for (size_t at = 0; at <= word.size(); ++at) {
    const bool isLetter = at < word.size() && !llvm::isDigit(word[at]);
    if (isLetter && fitsWithout(at, 1))
      return tried;
    tried.assign(word);
    longer.assign(word).insert(at, 1, '_');
    const bool upper = llvm::isUpper(word[std::min(at, word.size() - 1)]);
    for (const char letter : llvm::StringRef("_abcdefghijklmnopqrstuvwxyz")) {
      longer[at] = upper ? llvm::toUpper(letter) : letter;
      if (fits(longer))
        return longer;
      if (!isLetter || !differ(word[at], letter))
        continue;
      tried[at] = longer[at];
      if (fits(tried))
        return tried;
    }
  }
  // A long word may have two letters too many, but not at a word's start: `unlearn`, `female`.
  constexpr size_t kLong = 14;
  for (size_t at = 1; word.size() >= kLong && at + 2 < word.size(); ++at)
    if (llvm::all_of(word.substr(at - 1, 3), llvm::isLower) && fitsWithout(at, 2))
      return tried;
  return {};
}

bool isFarMoreUsual(llvm::StringRef meant, llvm::StringRef word, const Mod& mod) {

  const auto leastTimes = [&](llvm::StringRef text) {
    uint32_t least = UINT32_MAX;
    forEachIdentifier(text, [&](llvm::StringRef identifier) {
      const Name name(identifier);
      least = std::min(least, mod.names->timesWritten(name) +
                                  (mod.knowledge.identifiers.contains(name) ? kMostSlips : 0));
    });
    return least;
  };
  // `GRE_fascism` is no slip for `GER_fascism` in a mod that is full of `GRE`.
  for (const llvm::StringRef syllable : llvm::split(word, '_'))
    if (!meant.contains(syllable) && mod.names->wordsWith(Name(syllable)) > 4 * kMostSlips &&
        syllable.size() > 2)
      return false;
  const uint32_t times = leastTimes(word);
  return times <= kMostSlips && leastTimes(meant) >= 3 * times;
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
