#include "analysis/warnings/evidence.h"

namespace bsm {
namespace {

using namespace cost;
using Mode = node::Scan::Mode;

/// Whether the visited scan does the same for each of several rows, and is likely to.
bool isSameForEachRow(const Findings& findings, VisitId id) {
  // Behind more tests than one, a job is mostly one row's answer to something rare.
  constexpr double kLeastLikely = 0.5;
  // Where rows are guessed, a few may well be one.
  const double fewRows = findings.program.policy.seesAllScripts ? 1 : 5;
  // An `any_` may stop early, and to ask it twice does no harm.
  constexpr double kShareForQuestion = 0.1;
  const Visit& visit = findings.visits[id];
  const Node& scan = *findings.stepOf(id).node;
  const Mode mode = scan.as<node::Scan>()->mode;
  const bool isNested = visit.nest != id;
  const bool isJob =
      mode == Mode::Every ||
      (mode == Mode::Any && findings.weightOf(id) >= findings.thresholds.membersPerDay * kShareForQuestion);
  const bool repeats = isNested ? mode != Mode::Random : isJob && !visit.inTrigger && visit.entry->rows > 1;
  return repeats && findings.collectionOf(id).kind == Collection::Kind::Table &&
         comesBack(std::min(visit.runs, visit.likelyRuns), fewRows) &&
         visit.likelyRuns >= kLeastLikely * visit.allRuns && !findings.summaries.allTraits(scan).outer;
}

bool costsEnough(const Findings& findings, VisitId id) {
  // All but one of its runs are waste, so far less is worth a warning than of other work.
  constexpr double kShareOfThreshold = 1.0 / 200;
  const EntryPoint& entry = *findings.visits[id].entry;
  if (entry.hasPeriod())
    return findings.weightOf(id) >= findings.thresholds.membersPerDay * kShareOfThreshold;
  const bool isFelt = entry.cadence != EntryPoint::Cadence::AtStart || !findings.program.policy.hidesStart;
  return isFelt && findings.weightOf(id) >= findings.thresholds.membersPerRun / 10;
}

void checkWholeTables(Findings& findings, const DearestVisits<const Node*>& jobs) {
  for (const VisitId id : jobs.visits()) {
    const Node& scan = *findings.stepOf(id).node;
    Diagnostic& warning = findings.warn(
        scan.range, findings.ruleOf(id).name,
        formatted("`{}` does the same work each time, since it ignores what it is run for: {}",
                  iteratorName(findings.program, findings.sources, scan), arithmeticOf(findings, id)),
        findings.rankOf(id));
    warning.notes = pathTo(findings, id);
    warning.notes.push_back({findings.visits[id].nest == id
                                 ? "run it once for the whole world, and not for each of these"
                                 : "run it once, before the outer scan, and keep the result"});
    findings.claim(id);
  }
}

void checkPicks(Findings& findings, const DearestVisits<const Node*>& picks) {
  for (const RuleId id : findings.program.allRules()) {
    for (const Node* scan : findings.summaries[id].scans) {
      const SourceRange loop = scan->as<node::Scan>()->parts->fillingLoop;
      if (!loop.file)
        continue;
      const VisitId visit = picks.find(scan);
      findings
          .warn(scan->range, findings.program.rule(id).name,
                formatted("`{}` picks from a list once for each member that is put in it",
                          iteratorName(findings.program, findings.sources, *scan)),
                visit ? findings.rankOf(visit) : 0)
          .notes = {{"this loop is still filling the list", loop}, {"pick once, after the loop"}};
    }
  }
}

void check(Findings& findings) {
  DearestVisits<const Node*> jobs;
  DearestVisits<const Node*> picks;
  IdVector<VisitId, char> insideJob(findings.visits.size());
  for (const VisitId id : findings.visits.ids()) {
    const VisitId parent = findings.visits[id].parent;
    const Step& step = findings.stepOf(id);
    insideJob[id] = parent && insideJob[parent];
    if (step.kind != Step::Kind::Scan)
      continue;
    if (step.node->as<node::Scan>()->parts->fillingLoop.file)
      picks.offer(step.node, id, findings.rankOf(id));
    if (!insideJob[id] && !findings.isClaimed(id) && costsEnough(findings, id) &&
        isSameForEachRow(findings, id)) {
      insideJob[id] = true;
      jobs.offer(step.node, id, findings.rankOf(id));
    }
  }
  checkWholeTables(findings, jobs);
  checkPicks(findings, picks);
}

} // namespace

const Warning warning::kRepeatedJob{
    {"repeated-job", Severity::Warning, "Work is done again for each row, though it ignores that row.",
     R"(A scan of a whole table names nothing outside itself: not `root`, `prev` or a saved scope. So each run does what
the first did. It is reported

- for an `every_` in the effect of something that runs for each row, such as a pulse of each country, and
  from 1,000 members a day for an `any_` there;
- inside another scan; and
- in a mod for an existing game, for a pick from a list inside the loop that fills the list.

```text
upkeep = { scope = country  every = 30  effect = { every_country = { subtract_gold = 1 } } }
```

Each country pays once for every country there is. Do the job once, in a rule of the world, or drop the scan and
let each row do its own part. It is reported from 50 members a day, or 10,000 a run where the period is unknown.)"},
    check};

} // namespace bsm
