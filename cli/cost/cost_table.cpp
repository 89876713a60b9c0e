#include "analysis/wording.h"
#include "cli/cost/cost_report.h"
#include "support/format.h"
#include "support/text.h"

namespace bsm {

void renderCostTable(llvm::raw_ostream& out, const CostReport& report) {
  const auto cell = [](std::optional<double> count) { return count ? figure(*count) : "?"; };
  const auto row = [&](const auto&... cells) {
    out << std::vformat("{:>11} {:>14} {:>6} {:>9} {:>11} {:>9}  {}\n", std::make_format_args(cells...));
  };
  Places places(report.sources);
  row("members/day", "statements/day", "share", "runs/day", "members/run", "bound", "entry point");
  const double work = report.membersPerDay + report.statementsPerDay;
  for (const cost::EntryCost& line : report.shown()) {
    const Rule& rule = report.program.rule(line.entry->rule);
    const bool hasShare = line.workPerDay() && work > 0;
    row(cell(line.membersPerDay), cell(line.statementsPerDay),
        hasShare ? formatted("{:.0f}%", 100 * *line.workPerDay() / work) : "", cell(line.runsPerDay),
        figure(line.membersPerRun), cell(line.membersBound),
        printable(formatted("{} {}  {}", rule.entry->label, report.titleOf(rule), places.label(rule.range))));
  }
  out << formatted("\n{} and {} a day from {}{}.\n", counted(report.membersPerDay, "member"),
                   counted(report.statementsPerDay, "statement"),
                   counted(report.entries.size(), "entry point"),
                   report.top < report.entries.size() ? " (--top shows more)" : "");
  if (const double unknown = 100 * (1 - report.placedShare); unknown >= 1)
    out << formatted("That leaves out {:.0f}% of the scans, since bsm cannot tell how often they run.\n",
                     unknown);
}

} // namespace bsm
