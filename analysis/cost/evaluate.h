#pragma once

#include "analysis/cost/cost_graph.h"

namespace bsm::cost {

/// The cost of each of the graph's steps.
IdVector<StepId, Cost> evaluate(const CostGraph& graph);

} // namespace bsm::cost
