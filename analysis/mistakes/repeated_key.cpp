#include "analysis/mistakes/statements.h"

namespace bsm::games {
namespace {

/// A key that the game gives hundreds of times, and never twice in one block, has one value.
void checkRepeats(const Statement& statement, Report& report) {
  constexpr uint32_t kLeastBlocks = 200;
  constexpr uint32_t kLeastFiles = 20;
  const Key* known = statement.known;
  if (statement.is != Meaning::Is::Field || !known || !statement.parent || report.expansion ||
      !report.knowledge.fromGame || known->uses != known->holders.count || known->uses < kLeastBlocks ||
      known->files.count < kLeastFiles || statement.reading->includer || !llvm::isAlpha(known->name[0]))
    return;
  // Looking back no further than the last of its kind keeps a block of many repeats linear.
  for (const Statement* earlier = &statement; earlier != statement.parent->first;)
    if (--earlier; earlier->known == known && earlier->reading == statement.reading) {
      Finding& finding = report.add(statement.keyRange(), "`{}` is given twice in `{}`", statement.key,
                                    statement.parent->key);
      finding.diagnostic.severity = Severity::Warning;
      finding.diagnostic.notes = {
          {"it is also given here", earlier->keyRange()},
          {formatted("none of the game's {} such blocks gives it twice", known->uses)}};
      return;
    }
}

} // namespace

const Mistake mistake::kRepeatedKey{&error::kDuplicate, checkRepeats};

} // namespace bsm::games
