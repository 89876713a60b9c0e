#include "analysis/warnings/evidence.h"

namespace bsm {
namespace {

using namespace cost;

bool coversTableDaily(const Findings& findings, VisitId scan) {
  constexpr double kAll = 0.999;
  const Visit& visit = findings.visits[scan];
  const EntryPoint& entry = *visit.entry;
  if (!entry.hasPeriod() || entry.period > 1 || findings.stepOf(scan).size == 0)
    return false;
  const Collection& collection = findings.collectionOf(scan);
  if (collection.kind == Collection::Kind::Table)
    return visit.runs / entry.period >= kAll;
  return collection.kind == Collection::Kind::Linked &&
         findings.program.rule(entry.rule).kind != RuleKind::System &&
         visit.owners >= kAll * rowsOf(findings.program.schema, collection.owner);
}

void check(Findings& findings) {
  const double least = findings.thresholds.membersPerDay * findings.program.policy.leastForStepScan;
  DearestVisits<VisitId> ofNest;
  for (const VisitId id : findings.visits.ids())
    if (findings.stepOf(id).kind == Step::Kind::Scan && coversTableDaily(findings, id) &&
        findings.weightOf(id) >= least && !findings.isClaimed(findings.visits[id].nest))
      ofNest.offer(findings.visits[id].nest, id, findings.rankOf(id));

  for (const VisitId id : ofNest.visits()) {
    const Node& scan = *findings.stepOf(id).node;
    Diagnostic& warning = findings.warn(
        scan.range, findings.ruleOf(id).name,
        formatted("`{}` visits every {} every day: {}",
                  iteratorName(findings.program, findings.sources, scan),
                  rowNoun(findings.program, findings.collectionOf(id).members), arithmeticOf(findings, id)),
        findings.rankOf(id));
    warning.notes = pathTo(findings, id);
    warning.notes.push_back({!findings.program.policy.hasSystems
                                 ? "run it less often, or keep a list of the rows that matter and walk that"
                                 : "run it less often, keep a list of the rows that matter, or make it a "
                                   "system, which runs in parallel"});
    findings.claim(id);
  }
}

} // namespace

const Warning warning::kStepScan{
    {"step-scan", Severity::Warning, "Every row of a table is visited every day.",
     R"(A daily rule scans a whole table or, outside systems, collections that together cover one. That time is
added to every step of the game, on one thread. In a mod for an existing game it is reported from 10,000
members a day.

```text
# hooks/
schooling = { effect = { every_pop = { add_literacy = 0.001 } } }
```

Give the rule a longer `every`, keep a list of the few rows that matter, or make it a system, whose rows run in
parallel.

```text
# systems/
schooling = { scope = pop  effect = { add_literacy = 0.001 } }
```)"},
    check};

} // namespace bsm
