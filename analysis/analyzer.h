#pragma once

#include "analysis/cost/cost_model.h"
#include "analysis/mistakes/linter.h"
#include "frontend/workspace.h"

namespace bsm {

/// The cost model and the warnings. Keep one for as long as its workspace: after an edit it reads again only
/// the rules that have changed.
class Analyzer {
public:
  /// Analyses a workspace that has just been checked. All that follows is good until its next check.
  void analyze(const Workspace& workspace);

  /// A mod's mistakes by place, then the other warnings, dearest first; all after allow comments and
  /// lint.bsm's levels; and lint.bsm's own mistakes.
  const Diagnostics& diagnostics() const { return diagnostics_; }
  const cost::CostModel& costs() const { return *model_; }

private:
  games::Linter linter_;
  cost::Summaries summaries_;
  std::unique_ptr<cost::CostModel> model_;
  Diagnostics diagnostics_;
};

} // namespace bsm
