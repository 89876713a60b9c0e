#include "analysis/cost/cost_model.h"

#include "analysis/cost/place.h"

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

/// The share of an entry point's rows that the game does not leave out beforehand.
double allowedShare(const Summaries& summaries, const EntryPoint& entry) {
  const Program& program = summaries.program();
  const Rule& rule = program.rule(entry.rule);
  const Binding row{{Anchor::Kind::This}, std::min(entry.rows, rowsToName(program, rule.scope))};
  Place place{.self = row, .root = row};
  place.pass(guardOf(summaries, rule.entry->allowed, true), program.policy);
  return place.times.expected;
}

} // namespace

CostModel::CostModel(const Summaries& summaries, const CostModel* earlier)
    : rules(summaries), graph(rules, rootsOf(rules), earlier ? &earlier->graph : nullptr),
      visits(findVisits(graph)), timed_(findTimedRules(graph)) {}

EntryCost CostModel::lineOf(const EntryPoint& entry, OutlineId outline) const {
  const Cost& cost = graph.costOf(outline);
  EntryCost line{.entry = &entry,
                 .outline = outline,
                 .membersPerRun = cost.expected,
                 .statementsPerRun = cost.statements};
  if (!rules.atOnce(entry.rule).unknown && cost.bound.one < kEndless)
    line.membersBound = cost.bound.one;
  if (entry.hasPeriod()) {
    const double allowed = allowedShare(rules.summaries, entry);
    line.runsPerDay = entry.rows * allowed / entry.period;
    if (allowed > 0) {
      line.membersPerRun /= allowed;
      line.statementsPerRun /= allowed;
    }
    line.membersPerDay = product(entry.rows, cost.expected) / entry.period;
    line.statementsPerDay = product(entry.rows, cost.statements) / entry.period;
  } else if (entry.cadence == EntryPoint::Cadence::Once) {
    line.runsPerDay = line.membersPerDay = line.statementsPerDay = 0;
  }
  return line;
}

std::vector<EntryCost> CostModel::entries() const {
  const Summaries& summaries = rules.summaries;
  const auto isReported = [&](OutlineId outline) {
    return graph.costOf(outline).reported || summaries.sources()[graph.ruleOf(outline).range.file].reported;
  };
  std::vector<EntryCost> result;
  llvm::DenseMap<RuleId, size_t> lines;
  for (const auto& [entry, outline] : llvm::zip_equal(rules.entryPoints(), graph.roots)) {
    if (!isReported(outline))
      continue;
    lines[entry.rule] = result.size();
    result.push_back(lineOf(entry, outline));
  }
  for (const TimedRule& timed : timed_) {
    if (!isReported(timed.outline))
      continue;
    const auto [position, isNew] = lines.try_emplace(timed.entry.rule, result.size());
    if (isNew)
      result.push_back(lineOf(timed.entry, timed.outline));
    if (!timed.entry.hasPeriod())
      continue;
    // Its runs may differ in cost, and it may have a period of its own too.
    EntryCost& line = result[position->second];
    const auto add = [&](std::optional<double>& figure, double more) {
      figure = (isNew ? 0 : figure.value_or(0)) + more;
    };
    add(line.runsPerDay, timed.runsPerDay);
    add(line.membersPerDay, timed.membersPerDay);
    add(line.statementsPerDay, timed.statementsPerDay);
    line.membersPerRun = *line.membersPerDay / *line.runsPerDay;
    line.statementsPerRun = *line.statementsPerDay / *line.runsPerDay;
  }
  return result;
}

std::vector<EntryCost> CostModel::ranking() const {
  std::vector<EntryCost> result = entries();
  std::ranges::stable_sort(result, std::greater(), [](const EntryCost& line) {
    return std::pair(line.workPerDay(), line.workPerRun());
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
  return alone.costOf(alone.roots[0]).expected;
}

} // namespace bsm::cost
