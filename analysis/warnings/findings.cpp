#include "analysis/warnings/findings.h"

namespace bsm {

using namespace cost;

Findings::Findings(const CostModel& costs, const WarningSettings& wanted)
    : model(costs), graph(costs.graph), visits(costs.visits), summaries(costs.rules.summaries),
      program(summaries.program()), sources(summaries.sources()), settings(wanted),
      thresholds(wanted.thresholds), access(program), insideClaim_(visits.size()),
      holdsClaim_(graph.steps.size()) {}

void Findings::run(const DiagnosticKind& kind, void (*check)(Findings&)) {
  current_ = &kind;
  const size_t claims = claims_.size();
  check(*this);
  if (claims_.size() > claims)
    spreadClaims();
}

Diagnostic& Findings::warn(SourceRange range, std::string_view definition, std::string message,
                           double membersPerDay) {
  Diagnostic diagnostic{
      .kind = current_, .range = range, .message = std::move(message), .definition = std::string(definition)};
  return found_.emplace_back(std::move(diagnostic), membersPerDay).diagnostic;
}

void Findings::claim(VisitId scan) { claims_.insert(stepOf(scan).node); }

const Collection& Findings::collectionOf(VisitId scan) const {
  return program.schema.collections[stepOf(scan).collection];
}

double Findings::membersOf(VisitId id) const {
  const Visit& visit = visits[id];
  const Step& step = stepOf(id);
  return visit.daily(
      product(visit.allRuns, step.kind == Step::Kind::Scan ? step.size : graph.costs[visit.step].expected));
}

double Findings::likelyMembersOf(VisitId id) const {
  const Visit& visit = visits[id];
  const Step& step = stepOf(id);
  return visit.daily(
      product(visit.likelyRuns, step.kind == Step::Kind::Scan ? step.size : graph.costs[visit.step].likely));
}

double Findings::weightOf(VisitId id) const {
  // Behind so many tests, nobody can tell whether a script is reached at all.
  constexpr double kLeastOdds = 0.15;
  // What a trigger's own tests stand before is already believed() to no more than five times its odds.
  constexpr double kLeastOddsOfTrigger = 0.25;
  const double members = membersOf(id);
  const double likely = likelyMembersOf(id);
  const double least = stepOf(id).kind == Step::Kind::Scan ? kLeastOdds : kLeastOddsOfTrigger;
  return likely < least * members ? 0 : weightOf(members, likely);
}

double Findings::weightOf(double members, double likely) {
  // A wrong warning costs more than a wrong figure, so this is stricter than believed().
  constexpr double kBenefitOfDoubt = 3;
  return std::min(members, kBenefitOfDoubt * likely);
}

double Findings::rankOf(VisitId id) const {
  const double members = likelyMembersOf(id);
  return visits[id].entry->hasPeriod() ? members : members / (1 + members);
}

void Findings::spreadClaims() {
  const auto isClaim = [&](const Step& step) {
    return step.kind == Step::Kind::Scan && claims_.contains(step.node);
  };
  for (const VisitId id : visits.ids())
    insideClaim_[id] = isClaim(stepOf(id)) || (visits[id].parent && insideClaim_[visits[id].parent]);
  for (const uint32_t outline : graph.order.targetsFirst()) {
    for (const StepId id : graph.stepsOf(OutlineId(outline)) | std::views::reverse) {
      const Step& step = graph.steps[id];
      if (step.runsAtOnce() ? holdsClaim_[graph.outlines[step.target].first] : isClaim(step))
        holdsClaim_[id] = true;
      if (step.parent && holdsClaim_[id])
        holdsClaim_[step.parent] = true;
    }
  }
}

Diagnostics Findings::ranked() && {
  const auto placeOf = [&](const Found* found) {
    const SourceFile& file = sources[found->diagnostic.range.file];
    return std::tie(file.package, file.relativePath, found->diagnostic.range.begin,
                    found->diagnostic.kind->name);
  };
  auto order = llvm::to_vector(llvm::make_pointer_range(found_));
  std::ranges::stable_sort(order, {}, [&](const Found* found) {
    return std::tuple_cat(placeOf(found), std::tuple(-found->membersPerDay),
                          std::tie(found->diagnostic.message));
  });
  order.erase(std::ranges::unique(order, {}, placeOf).begin(), order.end());
  std::ranges::stable_sort(order, std::greater(), &Found::membersPerDay);

  Diagnostics result;
  for (Found* found : order)
    result.push_back(std::move(found->diagnostic));
  return result;
}

} // namespace bsm
