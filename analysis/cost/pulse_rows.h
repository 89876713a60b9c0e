#pragma once

#include "analysis/cost/rule_graph.h"

namespace bsm::cost {

/// For each rule that leads to a self-arming one, or is one: the most rows that it is started on.
///
/// Most events that fire themselves again follow one character or country
/// through a story. Only those that are started on every row are pulses of the whole table.
IdVector<RuleId, double> startedRows(const RuleGraph& rules, const Components& cycles);

} // namespace bsm::cost
