#include "analysis/cost/cost_model.h"

#include <llvm/ADT/STLExtras.h>

namespace bsm::cost {
namespace {

std::vector<CostGraph::Root> rootsOf(const RuleGraph& rules) {
  const Program& program = rules.summaries.program();
  std::vector<CostGraph::Root> roots;
  roots.reserve(rules.entryPoints().size());
  for (const EntryPoint& entry : rules.entryPoints()) {
    const double rows = std::min(entry.rows, rowsOf(program.schema, program.rule(entry.rule).scope));
    roots.push_back(
        {entry.rule, {.rows = rows, .runsPerDay = entry.hasPeriod() ? entry.rows / entry.period : 0}});
  }
  return roots;
}

} // namespace

CostModel::CostModel(const Summaries& summaries)
    : rules(summaries), graph(rules, rootsOf(rules)), visits(findVisits(graph)) {}

std::vector<EntryCost> CostModel::entries() const {
  const Summaries& summaries = rules.summaries;
  std::vector<EntryCost> result;
  for (const auto& [entry, outline] : llvm::zip_equal(rules.entryPoints(), graph.roots)) {
    const Cost cost = outline ? graph.costOf(outline) : Cost{};
    if (!cost.reported && !summaries.sources()[summaries.program().rule(entry.rule).range.file].reported)
      continue;
    EntryCost& line =
        result.emplace_back(EntryCost{.entry = &entry, .outline = outline, .membersPerRun = cost.expected});
    if (!rules.atOnce(entry.rule).unknown && cost.bound.one < kEndless)
      line.membersBound = cost.bound.one;
    if (entry.hasPeriod()) {
      line.runsPerDay = entry.rows / entry.period;
      line.membersPerDay = product(entry.rows, cost.expected) / entry.period;
    } else if (entry.cadence == EntryPoint::Cadence::Once) {
      line.runsPerDay = line.membersPerDay = 0;
    }
  }
  return result;
}

std::vector<EntryCost> CostModel::ranking() const {
  std::vector<EntryCost> result = entries();
  std::ranges::stable_sort(result, std::greater(), [](const EntryCost& line) {
    return std::pair(line.membersPerDay, line.membersPerRun);
  });
  return result;
}

double CostModel::placedShare() const {
  const Summaries& summaries = rules.summaries;
  const auto countReported = [&](std::vector<SourceRange>& scans) {
    std::erase_if(scans, [&](SourceRange scan) { return !summaries.sources()[scan.file].reported; });
    std::ranges::sort(scans);
    return static_cast<double>(std::ranges::unique(scans).begin() - scans.begin());
  };
  std::vector<SourceRange> all;
  for (const RuleId id : summaries.program().allRules())
    for (const Node* scan : summaries[id].scans)
      all.push_back(scan->range);
  std::vector<SourceRange> placed;
  for (const Visit& visit : visits)
    if (graph.steps[visit.step].kind == Step::Kind::Scan &&
        visit.entry->cadence != EntryPoint::Cadence::Unknown)
      placed.push_back(graph.steps[visit.step].node->range);
  const double total = countReported(all);
  return total > 0 ? countReported(placed) / total : 1;
}

double CostModel::membersPerRun(RuleId rule) const {
  const CostGraph alone(rules, std::array{CostGraph::Root{rule}});
  return alone.roots[0] ? alone.costOf(alone.roots[0]).expected : 0;
}

} // namespace bsm::cost
