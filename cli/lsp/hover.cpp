// What is shown beside the text: hovers, and each entry point's cost.

#include "analysis/wording.h"
#include "cli/lsp/features.h"
#include "cli/lsp/markup.h"
#include "support/format.h"

namespace bsm::lsp {
namespace {

/// Of the protocol's InlayHintKind.
constexpr int kTypeHint = 1;

std::string costOf(const cost::EntryCost& cost) {
  const std::string cadence = cadenceOf(*cost.entry);
  if (cost.membersPerRun == 0)
    return cadence + ": no scans";
  const double rows =
      cost.entry->hasPeriod() ? cost.runsPerDay.value_or(0) * cost.entry->period : cost.entry->rows;
  const std::string runs = figure(rows) == "1" ? "" : figure(rows) + " runs ";
  const std::string daily = cost.membersPerDay ? formatted(", {} a day", figure(*cost.membersPerDay)) : "";
  return formatted("{}{}: {} a run{}", runs, cadence, counted(cost.membersPerRun, "member"), daily);
}

/// Of the rules that are defined at `name`: each that is an entry point, or else the dearest form.
std::vector<std::string> costsAt(SourceRange name, OpenProject& project) {
  const Program& program = project.workspace().program();
  const cost::CostModel& model = project.analysis().costs();
  std::vector<std::string> lines;
  for (const cost::EntryCost& cost : model.entries())
    if (program.rule(cost.entry->rule).range == name)
      lines.push_back("Cost: " + costOf(cost));
  std::optional<double> dearest;
  for (const RuleId id : program.allRules())
    if (program.rule(id).range == name)
      dearest = std::max(dearest.value_or(0), model.membersPerRun(id));
  if (lines.empty() && dearest)
    lines.push_back("Cost: " + (*dearest == 0 ? "no scans" : counted(*dearest, "member") + " a run"));
  return lines;
}

} // namespace

Json hover(const Request& request) {
  File file = request.file();
  const uint32_t offset = request.offsetIn(file);
  std::optional<ide::Hover> found = file.project ? file.language().hover(file.id, offset) : std::nullopt;
  if (!found)
    return {};
  std::vector<ide::Paragraph>& parts = found->about;
  if (found->rule)
    for (const std::string& cost : costsAt(*found->rule, *file.project))
      parts.emplace_back().text(cost);
  llvm::append_range(parts, found->scopes);
  if (parts.empty())
    return {};
  return {{"contents", markupOf(parts, request.client.showsMarkdown)},
          {"range", file.locator.range(found->range)}};
}

Json inlayHints(const Request& request) {
  File file = request.file();
  const SourceRange asked = file.locator.sourceRange(file.id, request.params.at("range"));
  Json hints = Json::array();
  if (!file.project)
    return hints;
  for (const auto& [offset, label] : file.language().scopeHints(asked))
    hints.push_back({{"position", file.locator.positions(file.id).at(offset)},
                     {"label", label},
                     {"kind", kTypeHint},
                     {"paddingLeft", true}});
  const LineMap& lines = file.sources()[file.id].lines();
  for (const cost::EntryCost& cost : file.project->analysis().costs().entries()) {
    const Rule& rule = file.project->workspace().program().rule(cost.entry->rule);
    // A decision has several polled blocks, each with a cost of its own.
    const SourceRange place =
        rule.kind == RuleKind::Polled && rule.entry->triggerKey.file ? rule.entry->triggerKey : rule.range;
    if (place.file != file.id || (rule.kind == RuleKind::Polled && cost.membersPerRun == 0))
      continue;
    const uint32_t line = lines.lineOf(place.begin);
    const uint32_t lineEnd = lines.lineStart(line) + lines.lineText(line).size();
    if (asked.begin <= lineEnd && lines.lineStart(line) <= asked.end)
      hints.push_back({{"position", file.locator.positions(file.id).at(lineEnd)},
                       {"label", costOf(cost)},
                       {"paddingLeft", true}});
  }
  return hints;
}

} // namespace bsm::lsp
