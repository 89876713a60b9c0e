#pragma once

#include "analysis/cost/cost_model.h"
#include "analysis/warnings/settings.h"
#include "frontend/rules/access.h"

#include <deque>

namespace bsm {

/// What a warning's check looks at, and where it reports.
class Findings {
public:
  Findings(const cost::CostModel& costs, const WarningSettings& wanted);

  /// Runs the check of one kind of warning.
  void run(const DiagnosticKind& kind, void (*check)(Findings&));

  /// Reports the warning that is being checked. Of several at one place only the dearest is kept.
  Diagnostic& warn(SourceRange range, std::string_view definition, std::string message,
                   double membersPerDay = 0);

  /// Keeps later cost warnings from what is inside the visited scan, and from what holds it.
  void claim(cost::VisitId scan);
  bool isClaimed(const Node& scan) const { return claims_.contains(&scan); }
  /// The same for a rule's polled trigger.
  void claimTrigger(RuleId rule) { claimedTriggers_.insert(rule); }
  bool isTriggerClaimed(RuleId rule) const { return claimedTriggers_.contains(rule); }
  bool isClaimed(cost::VisitId id) const { return insideClaim_[id] || holdsClaim_[visits[id].step]; }

  /// Whether to suggest a small change that saves some of these members.
  bool isWorthAnEdit(double membersPerDay) const {
    return membersPerDay >= thresholds.membersPerDay * program.policy.leastForEdit;
  }

  /// The members a day, or a run where there is no period, if every test passes: a visited scan's own, and of
  /// any other step all that it leads to.
  double membersOf(cost::VisitId id) const;
  /// The same, weighed by the odds of the tests on the way.
  double likelyMembersOf(cost::VisitId id) const;
  /// What to hold against a threshold. In an existing game it is less for what stands behind many tests.
  double weightOf(cost::VisitId id) const;
  /// The same, of so many members, of which so many are likely.
  static double weightOf(double members, double likely);
  /// What to rank by: all that has no period comes after what has.
  double rankOf(cost::VisitId id) const;
  /// A rank that keeps the order of `members`, and follows every other.
  static double afterTheRest(double members) { return -1 / (1 + members); }

  const cost::Step& stepOf(cost::VisitId id) const { return graph.steps[visits[id].step]; }
  const Rule& ruleOf(cost::VisitId id) const { return graph.ruleOf(visits[id].outline); }
  /// What a visited scan walks.
  const Collection& collectionOf(cost::VisitId scan) const;

  /// Dearest first, then by place.
  Diagnostics ranked() &&;

  const cost::CostModel& model;
  const cost::CostGraph& graph;
  const IdVector<cost::VisitId, cost::Visit>& visits;
  const cost::Summaries& summaries;
  const Program& program;
  const Sources& sources;
  const WarningSettings& settings;
  const Thresholds thresholds;
  AccessFinder access;

private:
  struct Found {
    Diagnostic diagnostic;
    double membersPerDay;
  };

  void spreadClaims();

  const DiagnosticKind* current_ = nullptr;
  std::deque<Found> found_;
  llvm::DenseSet<const Node*> claims_;
  llvm::DenseSet<RuleId> claimedTriggers_;
  IdVector<cost::VisitId, char> insideClaim_;
  IdVector<cost::StepId, char> holdsClaim_;
};

} // namespace bsm
