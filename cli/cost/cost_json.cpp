#include "cli/cost/cost_report.h"
#include "cli/diagnostics/json.h"

#include <cmath>

namespace bsm {
namespace {

/// A whole number is written as one, even if multiplying shares has left it a hair off.
Json numberOf(std::optional<double> count) {
  constexpr double kLargestInteger = 9e18;
  if (!count)
    return nullptr;
  const double whole = std::round(*count);
  if (whole < kLargestInteger && std::abs(*count - whole) <= whole * 1e-13)
    return static_cast<int64_t>(whole);
  return *count;
}

} // namespace

void renderCostJson(llvm::raw_ostream& out, const CostReport& report) {
  Places places(report.sources);
  Json document{{"version", 1},
                {"members_per_day", numberOf(report.membersPerDay)},
                {"placed_share", numberOf(report.placedShare)}};
  Json& entries = document["entries"] = Json::array();
  for (const cost::EntryCost& line : report.entries) {
    const Rule& rule = report.program.rule(line.entry->rule);
    Json& entry = entries.emplace_back();
    entry["kind"] = rule.entry->label;
    entry["name"] = rule.name;
    addPlace(entry, places, rule.range);
    entry["runs_per_day"] = numberOf(line.runsPerDay);
    entry["members_per_run"] = numberOf(line.membersPerRun);
    entry["members_bound"] = numberOf(line.membersBound);
    entry["members_per_day"] = numberOf(line.membersPerDay);
  }
  printJson(out, document);
}

} // namespace bsm
