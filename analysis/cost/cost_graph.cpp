#include "analysis/cost/cost_graph.h"

#include "analysis/cost/evaluate.h"

#include <llvm/ADT/Sequence.h>

namespace bsm::cost {
namespace {

/// Keeps the graph linear in the text. A rule that is run in more contexts shares the nearest outline.
constexpr size_t kMostOutlinesOfRule = 8;
constexpr size_t kStepsOfRule = 8;
constexpr size_t kOutlinesFetchedAhead = 4;

/// The factor between the figures that differ most.
double distance(const Context& a, const Context& b) {
  const auto apart = [](double x, double y) {
    constexpr double kTiny = 1e-9;
    return (std::max(x, y) + kTiny) / (std::min(x, y) + kTiny);
  };
  return std::max({apart(a.rows, b.rows), apart(a.rootRows, b.rootRows), apart(a.runsPerDay, b.runsPerDay),
                   apart(a.pastTrigger, b.pastTrigger), apart(a.gate, b.gate)});
}

} // namespace

CostGraph::CostGraph(const RuleGraph& graph, std::span<const Root> starts, const CostGraph* earlier)
    : rules(graph), lastOutlines_(graph.summaries.program().rules.size()) {
  // Growing the steps would copy them, and take fresh pages each time.
  steps.reserve(earlier ? earlier->steps.capacity()
                        : kStepsOfRule * rules.summaries.program().calleesFirst.size());
  outlines.reserve(rules.summaries.program().calleesFirst.size());
  for (const auto& [rule, context] : starts)
    roots.push_back(outlineOf(rule, context));
  for (OutlineId id(0); outlines.has(id); ++id.index) {
    if (const OutlineId ahead(id.index + kOutlinesFetchedAhead); !earlier && outlines.has(ahead))
      prefetch(ruleOf(ahead));
    outlines[id].first = StepId(steps.size());
    records_.push_back({rules.summaries.versionOf(outlines[id].rule), answers_.size(), targets_.size()});
    if (!earlier || !copyOutline(outlines[id], *earlier))
      makeOutline(outlines[id]);
  }
  records_.push_back({0, answers_.size(), targets_.size()});
  costs = evaluate(*this);
  order = components(true);
}

void CostGraph::makeOutline(Outline outline) {
  addOutline(
      rules.summaries, outline.rule, outline.context,
      [&](Question question) { return answers_.emplace_back(question, question.answerIn(rules)).answer; },
      [&](RuleId rule, Context context) {
        targets_.push_back({rule, context});
        return outlineOf(rule, context);
      },
      steps);
}

/// False if the earlier graph lacks it, or it would now come out otherwise.
bool CostGraph::copyOutline(Outline outline, const CostGraph& earlier) {
  const OutlineId old = earlier.find(outline.rule, outline.context);
  if (!old || earlier.records_[old.index].version != records_.back().version)
    return false;
  const Record& record = earlier.records_[old.index];
  const std::span answers(earlier.answers_.data() + record.firstAnswer,
                          earlier.answers_.data() + earlier.records_[old.index + 1].firstAnswer);
  if (llvm::any_of(answers,
                   [&](const Answer& known) { return known.question.answerIn(rules) != known.answer; }))
    return false;
  llvm::append_range(answers_, answers);

  // Wraps round if the steps now stand earlier.
  const uint32_t shift = outline.first.index - earlier.outlines[old].first.index;
  size_t nextTarget = record.firstTarget;
  for (const StepId id : earlier.stepsOf(old)) {
    Step& step = steps.emplace_back(earlier.steps[id]);
    for (StepId* other : {&step.parent, &step.end, &step.matches, &step.self.scan, &step.prev.scan})
      other->index += *other ? shift : 0;
    if (step.target) {
      const Root& target = targets_.emplace_back(earlier.targets_[nextTarget++]);
      step.target = outlineOf(target.rule, target.context);
    }
  }
  return true;
}

OutlineId CostGraph::find(RuleId rule, const Context& context) const {
  OutlineId id = lastOutlines_.has(rule) ? lastOutlines_[rule] : OutlineId();
  while (id && outlines[id].context != context)
    id = outlines[id].earlier;
  return id;
}

OutlineId CostGraph::outlineOf(RuleId rule, Context context) {
  const Traits& traits = rules.ever(rule);
  // Callers that the rule cannot tell apart share an outline.
  if (!traits.latched)
    context.runsPerDay = 0;
  if (!traits.latched && !traits.guarded)
    context.rows = 0;
  if (!traits.guarded) {
    context.rootRows = 0;
    context.gate = 1;
  }
  llvm::SmallVector<OutlineId, kMostOutlinesOfRule> known;
  for (OutlineId id = lastOutlines_[rule]; id; id = outlines[id].earlier)
    known.push_back(id);
  if (!known.empty()) {
    const auto distanceTo = [&](OutlineId id) { return distance(outlines[id].context, context); };
    const OutlineId nearest = std::ranges::min(known | std::views::reverse, {}, distanceTo);
    if (known.size() == kMostOutlinesOfRule ||
        distanceTo(nearest) <= rules.summaries.program().policy.alikeWithin)
      return nearest;
  }
  return lastOutlines_[rule] =
             outlines.add({.rule = rule, .context = context, .earlier = lastOutlines_[rule]});
}

llvm::SmallVector<StepId> CostGraph::childrenOf(StepId parent) const {
  llvm::SmallVector<StepId> children;
  for (StepId child(parent.index + 1); child < steps[parent].end; child = steps[child].end)
    children.push_back(child);
  return children;
}

Components CostGraph::components(bool throughTimers) const {
  const auto all = llvm::to_vector(llvm::seq<uint32_t>(outlines.size()));
  return {outlines.size(), all, [&](uint32_t outline, Components::Targets& targets) {
            for (const StepId id : stepsOf(OutlineId(outline)))
              if (throughTimers ? static_cast<bool>(steps[id].target) : steps[id].runsAtOnce())
                targets.push_back(steps[id].target.index);
          }};
}

} // namespace bsm::cost
