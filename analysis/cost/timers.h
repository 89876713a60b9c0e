#pragma once

#include "analysis/cost/cost_graph.h"

namespace bsm::cost {

/// A rule that timers run, with the sum of all the ways that lead to those timers.
struct TimedRule {
  /// It has a period if some entry point with a period leads to it.
  EntryPoint entry;
  /// The one that costs most.
  OutlineId outline;
  double runsPerDay = 0;
  double membersPerDay = 0;
  double statementsPerDay = 0;
};

/// In load order. A cycle of timers is followed once round.
std::vector<TimedRule> findTimedRules(const CostGraph& graph);

} // namespace bsm::cost
