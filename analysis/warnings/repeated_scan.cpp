#include "analysis/warnings/evidence.h"

namespace bsm {
namespace {

using namespace cost;

bool isCostly(const Findings& findings, VisitId scan) {
  const Visit& visit = findings.visits[scan];
  if (findings.program.policy.hidesStart && visit.entry->cadence == EntryPoint::Cadence::AtStart)
    return false;
  const Thresholds& thresholds = findings.thresholds;
  return findings.weightOf(scan) >
         (visit.entry->hasPeriod() ? thresholds.membersPerDay : thresholds.membersPerRun);
}

void report(Findings& findings, VisitId id, VisitId first) {
  const auto nameOf = [&](VisitId scan) {
    return iteratorName(findings.program, findings.sources, *findings.stepOf(scan).node);
  };
  Diagnostic& warning = findings.warn(
      findings.stepOf(id).node->range, findings.ruleOf(id).name,
      formatted("`{}` goes over the same rows again and again: {}", nameOf(id), arithmeticOf(findings, id)),
      findings.rankOf(id));
  warning.notes = pathTo(findings, id);
  const bool wholeTable = findings.collectionOf(first).kind == Collection::Kind::Table;
  warning.notes.push_back(
      {formatted("run `{}` once{} and keep the result, put a test that few rows pass before it, or {}",
                 nameOf(first), wholeTable ? "" : " for each owner",
                 wholeTable ? "walk only the rows that matter" : "run it less often")});
  findings.claim(id);
}

void check(Findings& findings) {
  // The outermost scan round each visit that repeats. All that is inside it is one cause.
  IdVector<VisitId, VisitId> firsts(findings.visits.size());
  DearestVisits<VisitId> ofCause;
  for (const VisitId id : findings.visits.ids()) {
    const Visit& visit = findings.visits[id];
    VisitId& first = firsts[id] = visit.parent ? firsts[visit.parent] : VisitId();
    if (findings.stepOf(id).kind != Step::Kind::Scan || !comesBack(visit.runs, visit.owners) ||
        findings.isClaimed(id))
      continue;
    first = first ? first : id;
    // Stay in the first rule that has a costly scan: what it calls has other callers, which are not at fault.
    const VisitId best = ofCause.find(first);
    if (isCostly(findings, id) && (!best || findings.visits[best].outline == visit.outline))
      ofCause.offer(first, id, findings.rankOf(id));
  }
  DearestVisits<const Node*> ofScan;
  for (const VisitId id : ofCause.visits())
    ofScan.offer(findings.stepOf(id).node, id, findings.rankOf(id));
  for (const VisitId id : ofScan.visits())
    report(findings, id, firsts[id]);
}

} // namespace

const Warning warning::kRepeatedScan{
    {"repeated-scan", Severity::Warning, "A scan goes over the same rows again and again.",
     R"(In one period of its entry point, the scan runs several times on the same rows: inside another scan or a
loop, or once for each row of the rule. It is reported above 10,000 members a day, or 100,000 a run where the
period is unknown; `thresholds` in `lint.bsm` changes both.

```text
survey = { scope = country  every = 30  effect = { every_province = { limit = { port = yes } ... } } }
```

Each of 200 countries looks at every province. The ways out, best first:

- Walk a collection that holds only the rows that matter, such as `every_owned_province`.
- Scan once, in a rule of the world, and keep the result in a field, list or variable.
- Put a test that few rows pass before the scan.
- Run the rule less often.

If the scan really runs less often than bsm can see, say so with `# bsm: runs(every = 365, rows = 5)`.)"},
    check};

} // namespace bsm
