#pragma once

#include "analysis/cost/cost_model.h"
#include "cli/diagnostics/json.h"

namespace bsm {

class Workspace;

/// What `bsm cost` prints.
struct CostReport {
  CostReport(const Workspace& checked, const cost::CostModel& costs, size_t most);

  std::span<const cost::EntryCost> shown() const {
    return std::span(entries).first(std::min(top, entries.size()));
  }

  /// The key of a polled block, since one definition of an existing game can have several; otherwise nowhere.
  static SourceRange blockOf(const Rule& rule);
  /// The name, and any such key: `je_war (possible)`.
  std::string titleOf(const Rule& rule) const;

  const Workspace& workspace;
  const cost::CostModel& model;
  const Program& program;
  const Sources& sources;
  /// All of them, dearest first.
  std::vector<cost::EntryCost> entries;
  size_t top;
  double membersPerDay = 0;
  double statementsPerDay = 0;
  double placedShare = 0;
};

void renderCostTable(llvm::raw_ostream& out, const CostReport& report);
/// A page with a flame graph, which needs no other file.
void renderCostHtml(llvm::raw_ostream& out, const CostReport& report);

Json costJson(const CostReport& report, std::span<const cost::EntryCost> entries);
/// Null for none. A whole number is written as one, even if multiplying shares has left it a hair off.
Json countJson(std::optional<double> count);

} // namespace bsm
