#include "analysis/wording.h"
#include "cli/cost/comparison.h"
#include "cli/cost/cost_report.h"
#include "support/format.h"
#include "support/text.h"

#include <llvm/ADT/StringExtras.h>

#include <cmath>

namespace bsm {
namespace {

using Change = CostComparison::Change;

std::string percentText(double percent) {
  return (percent < 10 ? formatted("{:.2g}", percent) : figure(percent)) + "%";
}

std::string describeGrowth(double before, double after, std::string_view noun) {
  const double growth = growthOf(before, after);
  const std::string now = counted(after, noun) + " a day";
  if (growth == 0)
    return now + ", as before.";
  if (std::isinf(growth))
    return now + ", up from none.";
  return formatted("{}, {} {} from {}.", now, growth > 0 ? "up" : "down", percentText(std::abs(growth)),
                   figure(before));
}

std::string headline(const CostComparison& comparison) {
  const std::string members = describeGrowth(comparison.before.members, comparison.after.members, "member");
  return comparison.countsStatements
             ? members + ' ' +
                   describeGrowth(comparison.before.statements, comparison.after.statements, "statement")
             : members;
}

std::string costCell(const std::optional<CostSnapshot::Entry>& entry) {
  return !entry          ? ""
         : entry->perDay ? figure(entry->perDay->sum()) + "/day"
                         : figure(entry->perRun.sum()) + "/run";
}

std::string changedName(const Change& change) {
  const CostSnapshot::Entry& entry = change.latest();
  return entry.kind + ' ' + entry.name + (entry.block.empty() ? "" : " (" + entry.block + ')');
}

std::string changedPlace(const Change& change) {
  return formatted("{}:{}", change.latest().file, change.latest().line);
}

std::span<const Change> largest(const CostComparison& comparison, size_t top) {
  return std::span(comparison.changes).first(std::min(top, comparison.changes.size()));
}

std::string tally(const CostComparison& comparison, size_t top) {
  if (comparison.changes.empty())
    return "No entry point changed.";
  std::vector<std::string> parts;
  for (const std::string_view verb : {"grew", "shrank", "came", "went"})
    if (const auto count = static_cast<double>(std::ranges::count(comparison.changes, verb, &Change::verb));
        count > 0)
      parts.push_back((parts.empty() ? counted(count, "entry point") : figure(count)) + ' ' +
                      std::string(verb));
  return llvm::join(parts, ", ") + (top < comparison.changes.size() ? " (--top shows more)." : ".");
}

/// As code, so that it can end no cell, make no link and mention nobody.
std::string markdownCode(std::string_view text) {
  const std::string shown = printable(text);
  if (shown.find_first_of("`|\\") == std::string::npos)
    return '`' + shown + '`';
  std::string escaped;
  for (const char byte : shown)
    escaped += llvm::isPunct(byte) ? formatted("&#{};", int{byte}) : std::string(1, byte);
  return "<code>" + escaped + "</code>";
}

Json growthJson(double before, double after) {
  return std::isinf(growthOf(before, after)) ? Json() : Json(growthOf(before, after));
}

Json sideJson(const std::optional<CostSnapshot::Entry>& entry, bool countsStatements) {
  if (!entry)
    return nullptr;
  Json side{{"members_per_day", entry->perDay ? countJson(entry->perDay->members) : Json()},
            {"members_per_run", countJson(entry->perRun.members)}};
  if (countsStatements) {
    side["statements_per_day"] = entry->perDay ? countJson(entry->perDay->statements) : Json();
    side["statements_per_run"] = countJson(entry->perRun.statements);
  }
  return side;
}

} // namespace

std::string describeExcess(const CostComparison& comparison) {
  return formatted("the cost grew by more than the {}% that --max-growth allows",
                   comparison.maxGrowth.value_or(0));
}

void renderComparisonText(llvm::raw_ostream& out, const CostComparison& comparison, size_t top) {
  const auto row = [&](const auto&... cells) {
    out << std::vformat("{:<6} {:>13} {:>13}  {}\n", std::make_format_args(cells...));
  };
  if (!comparison.changes.empty())
    row("", "before", "after", "entry point");
  for (const Change& change : largest(comparison, top))
    row(change.verb, costCell(change.before), costCell(change.after),
        printable(changedName(change) + "  " + changedPlace(change)));
  out << (comparison.changes.empty() ? "" : "\n") << headline(comparison) << '\n'
      << tally(comparison, top) << '\n';
}

void renderComparisonMarkdown(llvm::raw_ostream& out, const CostComparison& comparison, size_t top) {
  out << "### Script cost\n\n**" << headline(comparison) << "** " << tally(comparison, top) << '\n';
  if (comparison.exceedsLimit())
    out << "\nThis check fails: " << describeExcess(comparison) << ".\n";
  if (comparison.errors > 0)
    out << "\n`bsm check` reports " << counted(comparison.errors, "error")
        << ", so some scripts may be missing from these figures.\n";
  if (!comparison.changes.empty())
    out << "\n| Change | Entry point | Before | After | Place |\n|---|---|--:|--:|---|\n";
  for (const Change& change : largest(comparison, top))
    out << formatted("| {} | {} | {} | {} | {} |\n", change.verb, markdownCode(changedName(change)),
                     costCell(change.before), costCell(change.after), markdownCode(changedPlace(change)));
}

Json comparisonJson(const CostComparison& comparison, size_t top) {
  Json changes = Json::array();
  for (const Change& change : largest(comparison, top)) {
    const CostSnapshot::Entry& entry = change.latest();
    changes.push_back({{"change", change.verb},
                       {"kind", entry.kind},
                       {"name", entry.name},
                       {"block", entry.block.empty() ? Json() : Json(entry.block)},
                       {"file", entry.file},
                       {"line", entry.line},
                       {"before", sideJson(change.before, comparison.countsStatements)},
                       {"after", sideJson(change.after, comparison.countsStatements)}});
  }
  const CostSnapshot::Work& before = comparison.before;
  Json result{{"members_per_day_before", countJson(before.members)},
              {"growth_percent", growthJson(before.members, comparison.after.members)}};
  if (comparison.countsStatements) {
    result["statements_per_day_before"] = countJson(before.statements);
    result["statements_growth_percent"] = growthJson(before.statements, comparison.after.statements);
  }
  result["changes"] = std::move(changes);
  return result;
}

} // namespace bsm
