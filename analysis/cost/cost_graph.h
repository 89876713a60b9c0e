#pragma once

#include "analysis/cost/bound.h"
#include "analysis/cost/outline.h"

namespace bsm::cost {

/// The members that one run of a step visits, with all that it calls and fires at once.
struct Cost {
  /// If every test passes.
  double estimate = 0;
  /// After guards, chances and latches, and as far as it is believed().
  double expected = 0;
  /// The same, weighted by Times::odds.
  double likely = 0;
  /// Not members, but the statements that are likely to run.
  double statements = 0;
  Bound bound;
  /// The greatest part of `estimate` that one outermost scan makes up.
  double dearestNest = 0;
  /// The most population moves that it can ask for.
  double moves = 0;
  /// It leads to a scan in a file that is reported.
  bool reported = false;
};

/// The outlines of some rules and of all that they lead to, with the cost of each step.
class CostGraph {
public:
  struct Outline {
    RuleId rule;
    Context context;
    /// Its step of kind Rule.
    StepId first;
    /// The rule's outline before this one, if it has several.
    OutlineId earlier;
  };
  struct Root {
    RuleId rule;
    Context context;
  };

  /// `earlier` is a graph of the same Summaries before an edit. Its outlines are copied where they still
  /// hold.
  CostGraph(const RuleGraph& graph, std::span<const Root> starts, const CostGraph* earlier = nullptr);

  const Cost& costOf(OutlineId id) const { return costs[outlines[id].first]; }
  const Rule& ruleOf(OutlineId id) const { return rules.summaries.program().rule(outlines[id].rule); }
  /// The steps of an outline, parents first.
  auto stepsOf(OutlineId id) const {
    const StepId first = outlines[id].first;
    return std::views::iota(first.index, steps[first].end.index) |
           std::views::transform([](uint32_t i) { return StepId(i); });
  }
  /// Through timers too.
  bool leadsToScan(OutlineId id) const { return rules.ever(outlines[id].rule).scans; }
  llvm::SmallVector<StepId> childrenOf(StepId parent) const;
  Components components(bool throughTimers) const;

  const RuleGraph& rules;
  /// For each of the `starts`.
  std::vector<OutlineId> roots;
  IdVector<OutlineId, Outline> outlines;
  IdVector<StepId, Step> steps;
  IdVector<StepId, Cost> costs;
  /// The outlines along calls, fires and timers.
  Components order;

private:
  /// What an outline was made of. Its answers and targets end where those of the next begin.
  struct Record {
    uint64_t version;
    size_t firstAnswer;
    size_t firstTarget;
  };
  struct Answer {
    Question question;
    uint64_t answer;
  };

  OutlineId outlineOf(RuleId rule, Context context);
  void makeOutline(Outline outline);
  bool copyOutline(Outline outline, const CostGraph& earlier);
  /// None if this graph has no such outline.
  OutlineId find(RuleId rule, const Context& context) const;

  IdVector<RuleId, OutlineId> lastOutlines_;
  /// One for each outline, and one that ends the last.
  std::vector<Record> records_;
  std::vector<Answer> answers_;
  /// For each step that has a target, what outlineOf() was given.
  std::vector<Root> targets_;
};

} // namespace bsm::cost
