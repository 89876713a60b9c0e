#pragma once

#include "analysis/cost/timers.h"
#include "analysis/cost/visits.h"

namespace bsm::cost {

/// One line of the cost report; docs/analysis.md defines the figures.
struct EntryCost {
  const EntryPoint* entry = nullptr;
  OutlineId outline;
  std::optional<double> runsPerDay;
  double membersPerRun = 0;
  std::optional<double> membersBound;
  std::optional<double> membersPerDay;
  double statementsPerRun = 0;
  std::optional<double> statementsPerDay;

  /// Members and statements together, which is what entry points are ranked by.
  double workPerRun() const { return membersPerRun + statementsPerRun; }
  std::optional<double> workPerDay() const {
    return membersPerDay && statementsPerDay ? std::optional(*membersPerDay + *statementsPerDay)
                                             : std::nullopt;
  }
};

/// The cost model of a program. It is good until the program or the summaries change.
class CostModel {
public:
  /// `earlier` is the model of the same summaries before an edit, and only saves time.
  explicit CostModel(const Summaries& summaries, const CostModel* earlier = nullptr);
  CostModel(const CostModel&) = delete;

  /// The entry points that are in reported files or lead to a scan in one, in load order. Then the
  /// same of the rules that timers run.
  std::vector<EntryCost> entries() const;
  /// The same, dearest first.
  std::vector<EntryCost> ranking() const;
  /// The share of the reported files' scans of which it is known when they run.
  double placedShare() const;
  /// The expected members of one run of any rule, whether or not an entry point leads to it.
  double membersPerRun(RuleId rule) const;

  const RuleGraph rules;
  const CostGraph graph;
  const IdVector<VisitId, Visit> visits;

private:
  EntryCost lineOf(const EntryPoint& entry, OutlineId outline) const;

  const std::vector<TimedRule> timed_;
};

} // namespace bsm::cost
