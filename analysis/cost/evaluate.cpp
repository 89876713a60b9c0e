#include "analysis/cost/evaluate.h"

#include <llvm/ADT/DenseSet.h>

namespace bsm::cost {
namespace {

using Kind = Step::Kind;

/// Adds a child's cost to that of its later siblings.
void addChild(const Step& step, const Cost& child, Cost& sum) {
  const Times& times = step.times;
  const double estimate = product(times.estimate, child.estimate);
  const double likely = product(times.expected * times.odds, child.likely);
  const double ofOneRun = believed(child.expected, times.odds * child.likely);
  const double expected = product(times.expected, ofOneRun);
  sum.dearestNest = std::max(sum.dearestNest, product(times.estimate, child.dearestNest));
  sum.likely += likely;
  sum.statements =
      std::min(sum.statements + product(times.expected * times.odds, child.statements), kEndless);
  sum.reported |= child.reported;
  if (step.kind == Kind::Arm || step.kind == Kind::Outcome) {
    sum.estimate = std::max(sum.estimate, estimate);
    sum.expected +=
        step.kind == Kind::Outcome ? expected : times.expected * std::max(ofOneRun - sum.expected, 0.0);
    sum.likely = std::min(sum.likely, sum.expected);
    sum.bound = either(sum.bound, child.bound);
    sum.moves = std::max(sum.moves, child.moves);
    return;
  }
  sum.estimate += estimate;
  sum.expected += expected;
  // A scan bounds its Matches itself.
  if (step.kind != Kind::Matches) {
    sum.bound =
        sum.bound + (step.onParentRow ? child.bound : Bound::onAnyRow(child.bound.one)).times(times.most);
    sum.moves += product(times.most, child.moves);
  }
}

class Evaluator {
public:
  explicit Evaluator(const CostGraph& graph)
      : graph_(graph), summaries_(graph.rules.summaries), program_(summaries_.program()),
        costs_(graph.steps.size()), whenFired_(graph.outlines.size()) {}

  IdVector<StepId, Cost> run() && {
    const Components components = graph_.components(false);
    for (size_t component = 0; component < components.count(); ++component) {
      const std::span<const uint32_t> members = components.members(component);
      if (components.isCyclic(component))
        cycle(members);
      else
        whenFired_[OutlineId(members[0])] = outline(OutlineId(members[0]));
    }
    return std::move(costs_);
  }

private:
  /// Each round follows a cycle's fires one further. The estimate stops before a rule would run twice, and
  /// the bound where `action_depth` stops the chain.
  void cycle(std::span<const uint32_t> indexes) {
    llvm::SmallVector<OutlineId> members;
    llvm::SmallDenseSet<RuleId> entries;
    bool events = false;
    bool actions = false;
    for (const uint32_t index : indexes) {
      const OutlineId id = members.emplace_back(index);
      events |= graph_.ruleOf(id).kind == RuleKind::Event;
      actions |= graph_.ruleOf(id).kind == RuleKind::Action;
      if (graph_.ruleOf(id).entry)
        entries.insert(graph_.outlines[id].rule);
    }
    std::ranges::stable_sort(members, {},
                             [&](OutlineId id) { return summaries_.heightOf(graph_.outlines[id].rule); });

    // An event shares the level of an action that fires it. Where there is no limit, cycles are mostly
    // menus that lead back to one another.
    const bool limited = program_.policy.enforcesLimits;
    const uint64_t rounds = limited ? program_.settings.limits.actionDepth * (events && actions ? 2 : 1) : 2;
    if (!limited)
      for (const OutlineId id : members)
        whenFired_[id].bound = Bound::onAnyRow(kEndless);
    for (uint64_t round = 1; round <= rounds; ++round) {
      for (const OutlineId id : members)
        outline(id);
      for (const OutlineId id : members) {
        const Cost& cost = costs_[graph_.outlines[id].first];
        if (round < entries.size() || round == rounds)
          whenFired_[id] = cost;
        whenFired_[id].bound = cost.bound;
      }
    }
  }

  const Cost& outline(OutlineId id) {
    for (const StepId step : graph_.stepsOf(id))
      costs_[step] = {.statements = graph_.steps[step].statements};
    for (const StepId index : graph_.stepsOf(id) | std::views::reverse) {
      const Step& step = graph_.steps[index];
      Cost& cost = costs_[index];
      if (step.kind == Kind::Scan)
        addMembers(step, cost);
      else if (step.kind == Kind::Call)
        cost = costs_[graph_.outlines[step.target].first];
      else if (step.kind == Kind::Fire)
        cost = whenFired_[step.target];
      else if (step.kind == Kind::Move)
        cost.moves = 1;
      if (step.parent)
        addChild(step, cost, costs_[step.parent]);
    }
    return costs_[graph_.outlines[id].first];
  }

  /// Turns the cost of a scan's children into that of the scan.
  void addMembers(const Step& scan, Cost& cost) const {
    const Collection& collection = program_.schema.collections[scan.collection];
    const double rows = rowsOf(program_.schema, collection.members);
    const Bound tests = cost.bound;
    const Cost matches = scan.matches ? costs_[scan.matches] : Cost{};
    const double taken = scan.matches ? graph_.steps[scan.matches].times.most : 0;
    const auto forOwners = [&](double owners) {
      return rows + tests.overRows(rows, scan.relinks) +
             matches.bound.overRows(std::min(rows, product(owners, taken)), scan.relinks);
    };
    if (collection.kind == Collection::Kind::Linked)
      cost.bound = {forOwners(1), 0, forOwners(std::max(rowsOf(program_.schema, collection.owner), 1.0)),
                    linkBit(collection.link) | tests.links | matches.bound.links};
    else
      cost.bound = Bound::onAnyRow(forOwners(1));
    cost.moves = product(rows, cost.moves) + product(std::min(rows, taken), matches.moves);
    cost.estimate += scan.size;
    cost.expected += scan.size;
    cost.likely += scan.size;
    cost.dearestNest = cost.estimate;
    cost.reported |= scan.reported;
  }

  const CostGraph& graph_;
  const Summaries& summaries_;
  const Program& program_;
  IdVector<StepId, Cost> costs_;
  IdVector<OutlineId, Cost> whenFired_;
};

} // namespace

IdVector<StepId, Cost> evaluate(const CostGraph& graph) { return Evaluator(graph).run(); }

} // namespace bsm::cost
