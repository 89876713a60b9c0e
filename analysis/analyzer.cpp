#include "analysis/analyzer.h"

#include "analysis/warnings/settings.h"
#include "analysis/warnings/warning.h"

namespace bsm {

void Analyzer::analyze(const Workspace& workspace) {
  model_.reset();
  summaries_.update(workspace.program(), workspace.sources());
  model_.emplace(summaries_);

  diagnostics_.clear();
  const WarningSettings settings(workspace.lintSettings(), workspace.mod() != nullptr, diagnostics_);
  if (const games::Mod* mod = workspace.mod())
    llvm::append_range(diagnostics_, linter_.check(*mod, [&](Diagnostic& found) {
      return settings.admit(found, workspace.sources());
    }));
  Findings findings(*model_, settings);
  for (const Warning* warning : allWarnings())
    findings.run(warning->kind, warning->check);
  for (Diagnostic& diagnostic : std::move(findings).ranked())
    if (settings.admit(diagnostic, workspace.sources()))
      diagnostics_.push_back(std::move(diagnostic));
}

} // namespace bsm
