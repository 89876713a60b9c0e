#include "frontend/games/learn/lessons.h"

namespace bsm::games {

void learnWords(const Lessons& lessons, Knowledge& knowledge) {
  for (const auto& [file, parsed] : lessons.scripts) {
    forEachIdentifier(parsed->tree, [&](llvm::StringRef word) {
      if (knowledge.identifiers.insert(Name(word)).second)
        for (const llvm::StringRef syllable : llvm::split(word, '_'))
          knowledge.syllables.insert(Name(syllable));
    });
    std::vector<Pattern> patterns;
    addPatterns(parsed->tree, patterns);
    llvm::copy_if(patterns, std::back_inserter(knowledge.patterns), std::mem_fn(&Pattern::isSpecific));
  }
}

} // namespace bsm::games
