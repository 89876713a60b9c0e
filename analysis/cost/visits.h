#pragma once

#include "analysis/cost/cost_graph.h"

namespace bsm::cost {

using VisitId = Id<struct VisitTag>;

/// One way from an entry point to a step, timers included.
struct Visit {
  const EntryPoint* entry = nullptr;
  OutlineId outline;
  StepId step;
  /// The scan, loop, call, fire or trigger that it is inside.
  VisitId parent;
  /// The outermost scan of its evaluation, which may be itself.
  VisitId nest;
  /// The rule that its evaluation starts with.
  OutlineId evaluation;
  bool inTrigger = false;

  // For one period of the entry point, or for one run if it has none.
  /// The runs by this way.
  double runs = 1;
  /// The runs by this way and others like it from the same entry point.
  double allRuns = 1;
  /// The same, weighted by Times::odds.
  double likelyRuns = 1;
  /// How many different rows a Scan or Trigger runs on. A whole table has one owner.
  double owners = 1;

  /// The runs in one evaluation, if every test passes.
  double runsInEvaluation = 1;

  /// A figure for a period as one for a day. With no period it stays one for a run.
  double daily(double perPeriod) const { return entry->hasPeriod() ? perPeriod / entry->period : perPeriod; }
};

/// Whether `runs` on so many different rows come back to the same ones.
inline bool comesBack(double runs, double rows) { return runs > 0 && runs >= 1.99 * rows; }

/// Follows the entry points, which the graph's roots stand for, down to the scans. Of the many ways into a
/// rule it follows only the busiest of each kind, so there are few visits to each step. Parents come first.
IdVector<VisitId, Visit> findVisits(const CostGraph& graph);

} // namespace bsm::cost
