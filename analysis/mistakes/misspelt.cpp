#include "analysis/mistakes/near_miss.h"
#include "analysis/mistakes/statements.h"
#include "frontend/games/learn/learn.h"

namespace bsm::games {
namespace {

/// Where nothing says what a word should be, one that stands once, beside a twin that stands more often,
/// is still a slip: `set_variable = toll_piad`.
void checkSpelling(Report& report) {
  const Mod& mod = report.mod;
  constexpr size_t kShortest = 6;
  const auto isUsed = [&](llvm::StringRef word) {
    return mod.knowledge.identifiers.contains(Name(word)) ||
           report.names.timesWritten(Name(word)) > (hasStrangeSyllable(word, mod) ? 1 : 0);
  };
  for (const auto [file, indexed] : llvm::zip_equal(mod.project.files, report.names.files)) {
    if (!file.reported || !(isResolved(file) || file.content == Content::Include) ||
        mod.project.profile->files.art.holds(file.path()))
      continue;
    for (const auto& [name, range] : indexed.names.lone) {
      const llvm::StringRef word = report.text(range);
      if (word.size() < kShortest || report.names.timesWritten(name) > 1 || report.names.defines(name) ||
          !report.names.languageWithout(name) || !hasStrangeSyllable(word, mod))
        continue;
      // Names of people and places differ by a letter or two, and keys of script are joined by `_`.
      const std::string meant = nearMiss(word, Slips::Swaps, [&](llvm::StringRef other) {
        return isUsed(other) && (other.contains('_') || llvm::none_of(other, llvm::isUpper) ||
                                 llvm::none_of(other, llvm::isLower));
      });
      if (!meant.empty() && !report.names.isMade(word))
        report.addFor(word, range, "`{}` stands nowhere else", word).diagnostic.suggestion = meant;
    }
  }
}

} // namespace

const Mistake mistake::kMisspelt{&error::kUnknownName, nullptr, checkSpelling};

} // namespace bsm::games
