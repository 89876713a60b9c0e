#include "cli/cost/cost_report.h"
#include "cli/diagnostics/json.h"

#include <cmath>

namespace bsm {

Json countJson(std::optional<double> count) {
  constexpr double kLargestInteger = 9e18;
  if (!count)
    return nullptr;
  const double whole = std::round(*count);
  if (whole < kLargestInteger && std::abs(*count - whole) <= whole * 1e-13)
    return static_cast<int64_t>(whole);
  return *count;
}

Json costJson(const CostReport& report, std::span<const cost::EntryCost> entries) {
  Places places(report.sources);
  Json document{{"version", 1},
                {"members_per_day", countJson(report.membersPerDay)},
                {"statements_per_day", countJson(report.statementsPerDay)},
                {"placed_share", countJson(report.placedShare)},
                {"entry_count", report.entries.size()}};
  Json& list = document["entries"] = Json::array();
  for (const cost::EntryCost& line : entries) {
    const Rule& rule = report.program.rule(line.entry->rule);
    Json& entry = list.emplace_back();
    entry["kind"] = rule.entry->label;
    entry["name"] = rule.name;
    const SourceRange block = CostReport::blockOf(rule);
    entry["block"] = block.file ? Json(report.sources.text(block)) : Json();
    addPlace(entry, places, rule.range);
    entry["runs_per_day"] = countJson(line.runsPerDay);
    entry["members_per_run"] = countJson(line.membersPerRun);
    entry["members_bound"] = countJson(line.membersBound);
    entry["members_per_day"] = countJson(line.membersPerDay);
    entry["statements_per_run"] = countJson(line.statementsPerRun);
    entry["statements_per_day"] = countJson(line.statementsPerDay);
  }
  return document;
}

} // namespace bsm
