#include "analysis/cost/timers.h"

#include <llvm/ADT/STLExtras.h>

namespace bsm::cost {
namespace {

/// Where rates are guesses, a row is taken to wait for one timer of a rule at a time.
double mostRunsOf(const CostGraph& graph, const Step& timer) {
  const Summaries& summaries = graph.rules.summaries;
  if (summaries.program().policy.seesAllScripts)
    return kEndless;
  return rowsToName(summaries.program(), graph.ruleOf(timer.target).scope) /
         std::max(summaries.linkOf(*timer.node).days, 1.0);
}

/// The runs a day of each outline that timers start. They are weighed by the odds, since a long chain of
/// events whose every test passed would multiply without end.
IdVector<OutlineId, std::optional<double>> timedRuns(const CostGraph& graph) {
  IdVector<OutlineId, double> runs(graph.outlines.size());
  IdVector<OutlineId, std::optional<double>> timed(graph.outlines.size());
  IdVector<OutlineId, double> mostTimed(graph.outlines.size());
  IdVector<OutlineId, char> walked(graph.outlines.size());
  for (const auto& [entry, root] : llvm::zip_equal(graph.rules.entryPoints(), graph.roots))
    runs[root] += entry.hasPeriod() ? entry.rows / entry.period : 0;
  std::vector<double> ofStep;
  for (const uint32_t index : llvm::reverse(graph.order.targetsFirst())) {
    const OutlineId outline(index);
    const uint32_t first = graph.outlines[outline].first.index;
    walked[outline] = true;
    if (timed[outline] > mostTimed[outline]) {
      runs[outline] = std::max(runs[outline] - *timed[outline], 0.0) + mostTimed[outline];
      timed[outline] = mostTimed[outline];
    }
    ofStep.clear();
    for (const StepId id : graph.stepsOf(outline)) {
      const Step& step = graph.steps[id];
      ofStep.push_back(product(step.parent ? ofStep[step.parent.index - first] : runs[outline],
                               step.times.expected * step.times.odds));
      if (!step.target || walked[step.target])
        continue;
      runs[step.target] = std::min(runs[step.target] + ofStep.back(), kEndless);
      if (step.kind != Step::Kind::Timer)
        continue;
      timed[step.target] = timed[step.target].value_or(0) + ofStep.back();
      mostTimed[step.target] = std::max(mostTimed[step.target], mostRunsOf(graph, step));
    }
  }
  return timed;
}

} // namespace

std::vector<TimedRule> findTimedRules(const CostGraph& graph) {
  if (graph.rules.timerTargets().empty())
    return {};
  const IdVector<OutlineId, std::optional<double>> timed = timedRuns(graph);
  const auto workOf = [&](OutlineId id) {
    const double work = graph.costOf(id).expected + graph.costOf(id).statements;
    return std::pair(product(timed[id].value_or(0), work), work);
  };
  llvm::DenseMap<RuleId, TimedRule> byRule;
  for (const OutlineId id : graph.outlines.ids()) {
    const std::optional<double> runs = timed[id];
    if (!runs)
      continue;
    TimedRule& sum = byRule[graph.outlines[id].rule];
    if (!sum.outline || workOf(id) > workOf(sum.outline))
      sum.outline = id;
    sum.runsPerDay += *runs;
    sum.membersPerDay += product(*runs, graph.costOf(id).expected);
    sum.statementsPerDay += product(*runs, graph.costOf(id).statements);
  }
  std::vector<TimedRule> result;
  for (const RuleId id : graph.rules.summaries.program().entries) {
    const auto found = byRule.find(id);
    if (found == byRule.end())
      continue;
    TimedRule& rule = result.emplace_back(found->second);
    rule.entry = rule.runsPerDay > 0 ? EntryPoint{id, EntryPoint::Cadence::Delayed, 1, 1 / rule.runsPerDay}
                                     : EntryPoint{id};
  }
  return result;
}

} // namespace bsm::cost
