#include "analysis/mistakes/near_miss.h"
#include "analysis/mistakes/statements.h"
#include "frontend/games/learn/learn.h"

namespace bsm::games {
namespace {

/// A twin that is a name of a person or a place proves nothing, since those often differ by a letter or two.
bool looksLikeScript(llvm::StringRef word) {
  return word.contains('_') || llvm::none_of(word, llvm::isUpper) || llvm::none_of(word, llvm::isLower);
}

std::string twinOf(llvm::StringRef word, const Mod& mod) {
  const auto isUsed = [&](llvm::StringRef other) {
    const Name name(other);
    return mod.names->gameWrites(name) || mod.names->timesWritten(name) > 0;
  };
  const bool strange = mod.names->timesWritten(Name(word)) == 1 && hasStrangeSyllable(word, mod);
  return nearMiss(word, Slips::Swaps, [&](llvm::StringRef other) {
    return isUsed(other) && looksLikeScript(other) &&
           (isFarMoreUsual(other, word, mod) || (strange && !hasStrangeSyllable(other, mod)));
  });
}

/// Where nothing says what a word should be, one that stands once, beside a twin that stands more often,
/// is still a slip: `set_variable = toll_piad`.
void checkSpelling(Report& report) {
  constexpr size_t kShortest = 6;

  const Mod& mod = report.mod;
  for (const auto [file, indexed] : llvm::zip_equal(mod.project.files, report.names.files)) {
    if (!file.reported || (!isResolved(file) && file.content != Content::Include) ||
        mod.project.profile->files.art.holds(file.path()))
      continue;
    for (const auto& [name, range] : indexed.names.lone) {
      const llvm::StringRef word = report.text(range);
      const bool endsTextKey = range.begin > 0 &&
                               report.text({range.file, range.begin - 1, range.begin}) == "." &&
                               !word.contains('_');
      if (word.size() < kShortest || endsTextKey || report.names.timesWritten(name) > kMostSlips ||
          report.names.modDefines(name) || !report.names.languageWithout(name))
        continue;
      if (const std::string meant = twinOf(word, mod); !meant.empty())
        report.addFor(word, range, "nothing else is called `{}`", word).diagnostic.suggestion = meant;
    }
  }
}

} // namespace

const Mistake mistake::kMisspelt{&error::kUnknownName, nullptr, checkSpelling};

} // namespace bsm::games
