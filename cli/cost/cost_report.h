#pragma once

#include "analysis/cost/cost_model.h"
#include "cli/diagnostics/render.h"

namespace bsm {

/// What `bsm cost` prints.
struct CostReport {
  CostReport(const cost::CostModel& costs, size_t top);

  const cost::CostModel& model;
  const Program& program;
  const Sources& sources;
  /// The dearest, in order.
  std::vector<cost::EntryCost> entries;
  /// Of all entry points, shown or not.
  size_t entryCount = 0;
  double membersPerDay = 0;
  double placedShare = 0;
};

void renderCostTable(llvm::raw_ostream& out, const CostReport& report);
void renderCostJson(llvm::raw_ostream& out, const CostReport& report);
/// A page with a flame graph, which needs no other file.
void renderCostHtml(llvm::raw_ostream& out, const CostReport& report);

} // namespace bsm
