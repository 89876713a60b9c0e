#include "cli/run/run_printer.h"

#include "support/format.h"

namespace bsm {

bool RunPrinter::isOverTarget(const DayReport& report) const {
  const std::optional<Fixed> target = game_.bundle().settings.stepTargetMs;
  return target && report.ms > target->toDouble();
}

std::string RunPrinter::checksum() const { return formatted("{:016x}", game_.checksum()); }

std::vector<RunPrinter::Script> RunPrinter::dearestScripts() const {
  std::vector<Script> scripts;
  const IdVector<EntryId, ScriptCost> costs = game_.costs();
  for (const EntryId id : costs.ids())
    if (costs[id].calls > 0 || costs[id].ms > 0)
      scripts.push_back({&game_.bundle().entries[id], costs[id]});
  std::ranges::stable_sort(scripts, std::greater(), [](const Script& script) { return script.cost.ms; });
  scripts.resize(std::min(scripts.size(), scriptCount_.value_or(0)));
  return scripts;
}

} // namespace bsm
