#include "analysis/warnings/evidence.h"

namespace bsm {
namespace {

using namespace cost;

/// "200 countries x 20,000 provinces": a scan, and the dearest of the scans inside it, and so on.
std::string nestOf(const Findings& findings, StepId id) {
  constexpr int kMostSteps = 64;
  const CostGraph& graph = findings.graph;
  std::string text;
  for (int taken = 0; taken < kMostSteps; ++taken) {
    const Step& step = graph.steps[id];
    if (const std::string size = sizeOf(findings.program, step); !size.empty())
      text += " x " + size;
    const auto children = graph.childrenOf(step.runsAtOnce() ? graph.outlines[step.target].first : id);
    const auto share = [&](StepId child) {
      return product(graph.steps[child].times.estimate, graph.costs[child].estimate);
    };
    if (children.empty())
      break;
    id = std::ranges::max(children, {}, share);
    if (share(id) == 0)
      break;
  }
  return text.substr(3);
}

void report(Findings& findings, VisitId id) {
  const Visit& visit = findings.visits[id];
  const Node& scan = *findings.stepOf(id).node;
  const double members = product(visit.runsInEvaluation, findings.graph.costs[visit.step].estimate);
  const double evaluation = findings.graph.costOf(visit.evaluation).estimate;
  Diagnostic& warning = findings.warn(
      scan.range, findings.ruleOf(id).name,
      formatted("`{}` takes one evaluation past the `scan` limit of {}: {}{}: {}{}",
                iteratorName(findings.program, findings.sources, scan),
                figure(findings.program.settings.limits.scan),
                visit.runsInEvaluation > 1 ? counted(visit.runsInEvaluation, "time") + " x " : "",
                nestOf(findings, visit.step), counted(members, "member"),
                figure(members) == figure(evaluation) ? "" : ", of " + figure(evaluation) + " in all"),
      kEndless);
  warning.notes = pathTo(findings, id);
  warning.notes.push_back(
      {"the evaluation will stop part-way; walk a narrower collection, or give the rule a `scope` so that "
       "each row is an evaluation of its own"});
  findings.claim(id);
}

void check(Findings& findings) {
  if (!findings.program.policy.enforcesLimits)
    return;
  const auto limit = static_cast<double>(findings.program.settings.limits.scan);
  DearestVisits<const Node*> culprits;
  llvm::DenseSet<OutlineId> explained;
  for (const VisitId id : findings.visits.ids()) {
    const Visit& visit = findings.visits[id];
    const Cost& evaluation = findings.graph.costOf(visit.evaluation);
    if (visit.nest != id || evaluation.estimate <= limit)
      continue;
    // Where no scan passes the limit alone, the dearest stands for them all.
    const double members = product(visit.runsInEvaluation, findings.graph.costs[visit.step].estimate);
    const bool dearest =
        members >= evaluation.dearestNest * 0.999 && explained.insert(visit.evaluation).second;
    if (dearest || members > limit)
      culprits.offer(findings.stepOf(id).node, id, members);
  }
  for (const VisitId id : culprits.visits())
    report(findings, id);
}

} // namespace

const Warning warning::kScanLimit{
    {"scan-limit", Severity::Warning,
     "One evaluation is expected to visit more members than the `scan` limit allows.",
     R"(With tables at their declared `rows` and every test passing, the iterators of one evaluation visit more
members than `limits = { scan = ... }`. The game would stop the evaluation part-way and log an error. Guards
and chances do not lower this figure, since one run is enough. It does not apply to mods for existing games.

```text
census = { effect = { every_country = { every_province = { ... } } } }
```

Walk a collection, so that each member is visited once, or give the rule a `scope`, so that each row is an
evaluation with a budget of its own.

```text
census = { effect = { every_country = { every_owned_province = { ... } } } }
```)"},
    check};

} // namespace bsm
