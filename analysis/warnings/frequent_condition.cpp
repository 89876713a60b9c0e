#include "analysis/warnings/evidence.h"

namespace bsm {
namespace {

using namespace cost;

constexpr double kWeek = 7;

SourceRange keyOf(const Rule& rule) {
  return rule.entry->triggerKey.file ? rule.entry->triggerKey : rule.range;
}

bool isPolledDaily(const Program& program, const EntryPoint& entry) {
  const Rule& rule = program.rule(entry.rule);
  return rule.kind == RuleKind::Event && entry.cadence == EntryPoint::Cadence::Periodic &&
         entry.period <= 1 && !rule.entry->trigger.empty();
}

/// Whether a visited trigger is an event's that is tested weekly, by the event's own period or an action's.
bool isWeeklyEvent(const Findings& findings, VisitId trigger) {
  const Visit& visit = findings.visits[trigger];
  const RuleKind start = findings.program.rule(visit.entry->rule).kind;
  const bool byAction = start == RuleKind::Action || start == RuleKind::Polled;
  return findings.ruleOf(trigger).kind == RuleKind::Event && (!visit.parent || byAction) &&
         visit.entry->period <= kWeek && visit.daily(visit.likelyRuns) * kWeek >= 0.999 &&
         findings.isWorthAnEdit(findings.weightOf(trigger));
}

void checkScans(Findings& findings, llvm::DenseSet<RuleId>& judged) {
  for (const VisitId id : findings.visits.ids()) {
    const Visit& visit = findings.visits[id];
    if (findings.stepOf(id).kind != Step::Kind::Trigger || !visit.entry->hasPeriod())
      continue;
    const double members = findings.weightOf(id);
    if (members == 0 || (members <= findings.thresholds.membersPerDay && !isWeeklyEvent(findings, id)))
      continue;
    judged.insert(findings.graph.outlines[visit.outline].rule);
    if (findings.isClaimed(id))
      continue;
    findings.claimTrigger(findings.graph.outlines[visit.outline].rule);
    const Rule& rule = findings.ruleOf(id);
    Diagnostic& warning =
        findings.warn(keyOf(rule), rule.name,
                      formatted("this condition of `{}` is polled often and holds a scan: {}", rule.name,
                                arithmeticOf(findings, id)),
                      findings.rankOf(id));
    warning.notes = pathTo(findings, id);
    warning.notes.push_back({"poll it less often, put a test that few rows pass first, or test a flag that "
                             "is set when the answer changes"});
  }
}

void check(Findings& findings) {
  llvm::DenseSet<RuleId> judged;
  checkScans(findings, judged);
  for (const EntryPoint& entry : findings.model.rules.entryPoints()) {
    if (!isPolledDaily(findings.program, entry) || judged.contains(entry.rule))
      continue;
    const Rule& rule = findings.program.rule(entry.rule);
    const double rows = std::min(entry.rows, guardOf(findings.summaries, rule.entry->allowed, true).rows);
    const double tests = rows / entry.period;
    if (!findings.isWorthAnEdit(tests))
      continue;
    findings.claimTrigger(entry.rule);
    Diagnostic& warning =
        findings.warn(keyOf(rule), rule.name,
                      formatted("the trigger of `{}` is polled daily: {}, {}: {} a day", rule.name,
                                counted(rows, rowNoun(findings.program, rule.scope)), cadenceOf(entry),
                                counted(tests, "test")),
                      tests);
    warning.notes = {noteOf(findings.program, entry),
                     {"fire the event from what makes its trigger true, or poll it less often"}};
  }
}

} // namespace

const Warning warning::kFrequentCondition{
    {"frequent-condition", Severity::Warning, "A condition is polled more often than its cost allows.",
     R"(A polled condition runs whether or not anything has changed, and nearly always says no. It is reported if

- it is an event's trigger that is polled daily;
- it is an event's trigger that holds a scan and is tested at least weekly, by the event's own period or by an
  action's; or
- it costs over 10,000 members a day.

```text
unrest.1 = { scope = country  every = 5  trigger = { any_owned_province = { unrest > 10 } } }
```

Fire the event from the effect that makes it true, poll it less often, or have that effect set a flag and test
the flag. In a mod for an existing game, the first two kinds are reported from 50 tests or members a day.)"},
    check};

} // namespace bsm
