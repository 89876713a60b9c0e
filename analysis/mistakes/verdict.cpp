#include "analysis/mistakes/verdict.h"

#include "analysis/mistakes/fold.h"
#include "analysis/mistakes/linter.h"
#include "analysis/mistakes/near_miss.h"
#include "analysis/mistakes/ownership.h"
#include "support/parallel.h"

#include <llvm/ADT/MapVector.h>

namespace bsm::games {
namespace {

/// The findings of one rule for one word.
struct Cause {
  llvm::SmallVector<const Finding*, 1> places;
  std::string meant;
  bool stands = true;

  const Finding& first() const { return *places.front(); }
};

std::vector<Cause> gather(llvm::ArrayRef<const Finding*> findings) {
  std::vector<Cause> causes;
  llvm::DenseMap<std::tuple<const DiagnosticKind*, Name, int>, size_t> byWord;
  for (const Finding* finding : findings) {
    const std::tuple key(finding->diagnostic.kind, Name(finding->word), int{finding->doubtful});
    const size_t at =
        finding->word.empty() ? causes.size() : byWord.try_emplace(key, causes.size()).first->second;
    (at == causes.size() ? causes.emplace_back() : causes[at]).places.push_back(finding);
  }
  return causes;
}

/// In short words, and between words that are both used elsewhere, one letter is no sign of a slip.
std::string slipIn(const Finding& finding, const Mod& mod) {
  constexpr size_t kShortestName = 6;
  const llvm::StringRef word = finding.word;
  const auto fits = [&](llvm::StringRef other) { return finding.fits(mod, other); };
  if (isRare(word, mod) && hasStrangeSyllable(word, mod))
    return nearMiss(word, word.size() < kShortestName ? Slips::Swaps : Slips::All, fits);
  return nearMiss(word, Slips::Swaps,
                  [&](llvm::StringRef other) { return fits(other) && isFarMoreUsual(other, word, mod); });
}

/// A name that is surely missing needs no twin, so only one that looks like a slip is worth the long search.
void weigh(Cause& cause, llvm::StringRef usualPrefix, const Mod& mod) {
  const Finding& finding = cause.first();
  const bool owned = isOwned(finding.word, mod) ||
                     (!usualPrefix.empty() && llvm::StringRef(finding.word).starts_with(usualPrefix));
  const bool foreign = finding.wellKnown &&
                       mod.names->timesWritten(Name(finding.word)) <= cause.places.size() &&
                       isRare(finding.word, mod) && hasStrangeSyllable(finding.word, mod);
  const bool doubtful = finding.doubtful && !(finding.mayBeElsewhere && owned) && !foreign;
  if (finding.fits)
    cause.meant = doubtful ? slipIn(finding, mod)
                           : nearMiss(finding.word,
                                      finding.byLogs || hasStrangeSyllable(finding.word, mod) ? Slips::All
                                                                                              : Slips::Swaps,
                                      [&](llvm::StringRef word) { return finding.fits(mod, word); });
  cause.stands = (!cause.meant.empty() || (!doubtful && (!finding.onlyIfRare || cause.places.size() <= 2))) &&
                 !(finding.mayBeMade && mod.names->isMade(finding.word));
}

/// Nearly every statement of the game's own scripts is in them.
bool logsFitGame(const Knowledge& knowledge) {
  size_t used = 0;
  size_t lacking = 0;
  for (const Term* term : knowledge.terms.values())
    if (const Key* effect = term->effect;
        effect && effect->uses > 0 &&
        effect->values.words + effect->values.numbers + effect->values.flags > 0) {
      ++used;
      lacking += effect->documented ? 0 : 1;
    }
  return knowledge.fromGame && lacking <= 0.1 * used;
}

/// A slip is made once. Several words that the logs lack, and that are no slips, are words of another patch.
std::vector<const Cause*> signsOfOtherPatch(llvm::ArrayRef<Cause> causes) {
  std::vector<const Cause*> unexplained;
  for (const Cause& cause : causes)
    if (cause.stands && cause.first().byLogs && cause.first().fits && cause.meant.empty())
      unexplained.push_back(&cause);
  return unexplained;
}

std::optional<Diagnostic> findOtherPatch(std::vector<const Cause*> unexplained) {
  constexpr size_t kLeastWords = 6;
  if (unexplained.size() < kLeastWords)
    return std::nullopt;
  std::ranges::stable_sort(unexplained, std::greater(),
                           [](const Cause* cause) { return cause->places.size(); });
  Diagnostic found{
      &kOtherPatch, unexplained.front()->first().diagnostic.range,
      formatted("the mod uses {} words that the logs lack, such as `{}`, so they seem to be of another patch",
                unexplained.size(), unexplained.front()->first().word)};
  found.notes.push_back(
      {"what they would explain is left out; run `script_docs` in the game that the mod is for"});
  return found;
}

void fold(const Cause& cause, bool logsAreStale, const Mod& mod, llvm::function_ref<bool(Diagnostic&)> admit,
          Diagnostics& diagnostics) {
  Diagnostic* folded = nullptr;
  for (const Finding* place : cause.places) {
    Diagnostic found = place->diagnostic;
    if (logsAreStale && place->byLogs)
      found.severity = Severity::Warning;
    if (!admit(found))
      continue;
    if (folded) {
      folded->notes.push_back({std::string(kAlsoHere), found.range});
      llvm::append_range(folded->fix, found.fix);
      continue;
    }
    // An editor puts the suggestion in place of the range.
    if (const llvm::StringRef written = mod.store.sources.text(found.range);
        written == place->word && !cause.meant.empty())
      found.suggestion = cause.meant;
    else if (!cause.meant.empty())
      found.message += formatted("; did you mean `{}`?", cause.meant);
    folded = &diagnostics.emplace_back(std::move(found));
  }
}

/// Many findings of some rules in one file have one cause: a text file is missing, a file is an old copy, or
/// it serves another mod.
void foldPlentiful(Diagnostics& diagnostics, const DiagnosticKind* kind) {
  constexpr size_t kMostApart = 3;
  llvm::DenseMap<FileId, size_t> counts;
  for (const Diagnostic& found : diagnostics)
    counts[found.range.file] += found.kind == kind ? 1 : 0;
  foldByFile(
      diagnostics,
      [&](const Diagnostic& found) {
        return found.kind == kind && counts[found.range.file] > kMostApart && found.suggestion.empty();
      },
      [](Diagnostic& first, const Diagnostic& later) {
        first.notes.push_back({later.message, later.range});
        std::ranges::copy_if(later.notes, std::back_inserter(first.notes),
                             [](const Note& note) { return note.message == kAlsoHere; });
      });
}

} // namespace

Diagnostics giveVerdict(std::vector<const Finding*> findings, const Mod& mod,
                        llvm::function_ref<bool(Diagnostic&)> admit) {
  const Sources& sources = mod.store.sources;
  const auto placeOf = [&](SourceRange range) {
    const SourceFile& file = sources[range.file];
    return std::tuple<uint32_t, std::string_view, uint32_t>(file.package, file.relativePath, range.begin);
  };
  std::erase_if(findings,
                [&](const Finding* finding) { return !sources[finding->diagnostic.range.file].reported; });
  // An inline script is checked once for each place that puts it in.
  llvm::DenseSet<std::tuple<const DiagnosticKind*, FileId, uint32_t, Name, int>> seen;
  std::erase_if(findings, [&](const Finding* finding) {
    const Diagnostic& found = finding->diagnostic;
    return !seen.insert(
                    {found.kind, found.range.file, found.range.begin, Name(finding->word), finding->doubtful})
                .second;
  });
  std::vector<Cause> causes = gather(findings);
  const std::string usualPrefix = findUsualPrefix(mod);
  forEachInParallel(causes.size(), [&](size_t at) { weigh(causes[at], usualPrefix, mod); });

  Diagnostics diagnostics;
  std::vector<const Cause*> signs = signsOfOtherPatch(causes);
  if (signs.size() > 1 && logsFitGame(mod.knowledge))
    signs.clear();
  std::optional<Diagnostic> otherPatch = findOtherPatch(signs);
  if (otherPatch && admit(*otherPatch))
    diagnostics.push_back(*otherPatch);
  // The same word may be at fault by several rules, and the first says it best.
  llvm::DenseSet<std::pair<FileId, uint32_t>> taken;
  for (Cause& cause : causes) {
    const Finding& first = cause.first();
    if (!cause.stands || (otherPatch && first.byLogs && first.fits && cause.meant.empty()))
      continue;
    if (!first.word.empty())
      llvm::erase_if(cause.places, [&](const Finding* place) {
        const SourceRange range = place->diagnostic.range;
        const bool quoted = sources.text(range).starts_with('"');
        return !taken.insert({range.file, range.begin + (quoted ? 1 : 0)}).second;
      });
    fold(cause, /*logsAreStale=*/signs.size() > 1, mod, admit, diagnostics);
  }
  std::ranges::stable_sort(diagnostics, {}, [&](const Diagnostic& found) { return placeOf(found.range); });
  for (const DiagnosticKind* kind : {mistake::kMissingText.kind, mistake::kNeverSet.kind, &error::kDuplicate})
    foldPlentiful(diagnostics, kind);
  return diagnostics;
}

const DiagnosticKind kOtherPatch{
    "other-patch", Severity::Warning, "The logs seem to be of another patch than the mod.",
    R"(The mod uses six or more triggers, effects or modifiers that the logs lack and that are no near misses. Those are
then not reported one by one. Even two such words make what rests on the logs a warning, and no error. Run `script_docs` in the patch that
the mod is for.

Needs: the logs.)"};

} // namespace bsm::games
