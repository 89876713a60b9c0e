// Turns what traced code tells into a tree of steps, and a refused trigger into a reason.

#include "runtime/queries/queries.h"
#include "support/format.h"

#include <llvm/Support/SaveAndRestore.h>

namespace bsm {
namespace {

/// Nothing for a value that is empty.
std::optional<TypedValue> outcomeOf(const TraceEvent& event, TracePoint::Kind kind) {
  if (kind == TracePoint::Kind::Passed || kind == TracePoint::Kind::Failed)
    return TypedValue{{Type::Kind::Bool}, kind == TracePoint::Kind::Passed};
  return kind == TracePoint::Kind::Value ? std::optional(event.value) : std::nullopt;
}

/// Of a trigger that does not hold: the innermost test that it fails for, or the first on the way there that
/// has a `desc`.
std::optional<size_t> findCulprit(const Explanation& steps, const Bundle& bundle) {
  // Such a test is the last in each block around it.
  llvm::SmallVector<size_t> last;
  for (const auto& [position, step] : llvm::enumerate(steps)) {
    if (!step.modifier) {
      last.truncate(step.depth);
      last.push_back(position);
    }
  }
  std::optional<size_t> culprit;
  for (const size_t position : last) {
    const ExplainedStep& step = steps[position];
    if (!step.hasFailed())
      break;
    culprit = position;
    if (!step.desc.empty() || bundle.tracePoints[step.point].role != TracePoint::Role::AllOf)
      break;
  }
  return culprit;
}

} // namespace

Evaluation Queries::explain(EntryId query, Slot row) {
  return explain({query, row}, bundle_.entries[query].traced);
}

Evaluation Queries::explain(const Subject& subject, FunctionId traced) {
  Evaluation evaluation;
  {
    const llvm::SaveAndRestore tracing(interpreter_.trace, &trace_);
    trace_.clear();
    evaluation = evaluate(subject, traced);
  }
  evaluation.isCutShort = trace_.size() == TraceEvent::kMost;
  buildSteps(subject, evaluation);
  if (constexpr size_t kWorthKeeping = 4096; trace_.capacity() > kWorthKeeping)
    trace_ = std::vector<TraceEvent>();
  return evaluation;
}

void Queries::buildSteps(const Subject& subject, Evaluation& evaluation) {
  const Question question(*this);
  Explanation& steps = evaluation.steps;
  steps.reserve(trace_.size() / 2);
  llvm::SmallVector<size_t, 16> open;
  for (const TraceEvent& event : trace_) {
    const auto [id, kind] = TracePoint::unpack(event.point);
    const TracePoint& point = bundle_.tracePoints[id];
    if (kind == TracePoint::Kind::Begin) {
      steps.push_back({id, static_cast<uint32_t>(open.size()), event.row});
      open.push_back(steps.size() - 1);
      if (point.desc && event.row.value != Setup::kEmptyLink)
        steps.back().desc =
            text(subject, point.desc, {event.row.type.table(), static_cast<uint64_t>(event.row.value)});
    } else if (open.empty()) {
      continue;
    } else if (point.role == TracePoint::Role::Modifiers) {
      evaluation.isCutShort |= isExhausted() || steps.size() > TraceEvent::kMost;
      if (!evaluation.isCutShort)
        addModifiers(event, id, open.size(), steps);
    } else if (point.role == TracePoint::Role::Value) {
      steps[open.back()].operands.push_back({id, outcomeOf(event, kind)});
    } else {
      steps[open.pop_back_val()].result = outcomeOf(event, kind);
    }
  }
}

void Queries::addModifiers(const TraceEvent& event, PointId point, uint32_t depth, Explanation& steps) {
  if (terms_.empty())
    for (const auto& [modifier, fields] : llvm::enumerate(bundle_.modifiers))
      for (const auto& [sum, amount] : fields.amounts)
        terms_[sum].push_back({static_cast<uint32_t>(modifier), amount});
  const FieldId sum = bundle_.tracePoints[point].sum;
  if (event.value.type != Type::link(bundle_.schema.fields[sum].table))
    return;
  const Slot row = state_.world.fromLogical(event.value.type, event.value.value);
  for (const auto& [modifier, amount] : terms_[sum]) {
    ++spent_;
    if (const std::optional<Fixed> times = multiplierOn(state_.world, bundle_.modifiers[modifier], row))
      steps.push_back({.point = point,
                       .depth = depth,
                       .row = event.value,
                       .result = TypedValue{{}, fixed::multiply(amount, *times).value_or(Fixed()).raw},
                       .modifier = modifier});
  }
}

Judgement Queries::judge(const Ruling& ruling) {
  if (ruling.result != CommandResult::Ok || !ruling.trigger)
    return {ruling.result, ruling.reason};
  Evaluation evaluation =
      explain({ruling.entry, ruling.row, ruling.saved}, ruling.traced ? ruling.traced : ruling.trigger);
  Judgement judgement{.steps = std::move(evaluation.steps)};
  if (evaluation.value.value_or(0) != 0)
    return judgement;
  judgement.result = CommandResult::Trigger;
  if (evaluation.value && !evaluation.isCutShort)
    judgement.culprit = findCulprit(judgement.steps, bundle_);
  if (judgement.culprit)
    judgement.reason = whyItFails(judgement.steps[*judgement.culprit]);
  else if (!evaluation.value)
    judgement.reason = "its trigger stops on an error: " + evaluation.errors.back().message;
  else
    judgement.reason = kTriggerFails;
  return judgement;
}

std::string Queries::whyItFails(const ExplainedStep& test) const {
  std::string reason = formatted("{}{}`{}` does not hold", test.desc, test.desc.empty() ? "" : ": ",
                                 bundle_.tracePoints[test.point].text);
  if (test.row.type.table() != kWorld)
    reason += " on " + state_.show(test.row);
  for (const auto& [point, value] : test.operands)
    reason += formatted("{}{} is {}", &point == &test.operands.front().point ? " (" : ", ",
                        bundle_.tracePoints[point].text, state_.show(value));
  return test.operands.empty() ? reason : reason + ')';
}

} // namespace bsm
