#include "cli/cost/cost_report.h"

namespace bsm {

CostReport::CostReport(const cost::CostModel& costs, size_t top)
    : model(costs), program(costs.rules.summaries.program()), sources(costs.rules.summaries.sources()),
      entries(costs.ranking()), entryCount(entries.size()), placedShare(costs.placedShare()) {
  for (const cost::EntryCost& entry : entries)
    membersPerDay += entry.membersPerDay.value_or(0);
  entries.resize(std::min(top, entries.size()));
}

} // namespace bsm
