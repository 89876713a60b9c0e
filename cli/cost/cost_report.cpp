#include "cli/cost/cost_report.h"

#include "frontend/workspace.h"
#include "support/format.h"

namespace bsm {

CostReport::CostReport(const Workspace& checked, const cost::CostModel& costs, size_t most)
    : workspace(checked), model(costs), program(costs.rules.summaries.program()),
      sources(costs.rules.summaries.sources()), entries(costs.ranking()), top(most),
      placedShare(costs.placedShare()) {
  for (const cost::EntryCost& entry : entries) {
    membersPerDay += entry.membersPerDay.value_or(0);
    statementsPerDay += entry.statementsPerDay.value_or(0);
  }
}

SourceRange CostReport::blockOf(const Rule& rule) {
  return rule.kind == RuleKind::Polled ? rule.entry->triggerKey : SourceRange();
}

std::string CostReport::titleOf(const Rule& rule) const {
  const SourceRange block = blockOf(rule);
  return block.file ? formatted("{} ({})", rule.name, sources.text(block)) : std::string(rule.name);
}

} // namespace bsm
