#include "analysis/analyzer.h"

#include "analysis/mistakes/fold.h"
#include "analysis/warnings/settings.h"
#include "analysis/warnings/warning.h"
#include "support/thread.h"

#include <future>

namespace bsm {

namespace {

/// A mod can have a thousand of these. After the costliest, each file gets one, with its other places as
/// notes. One that has a fix stays by itself.
void foldCheapest(Diagnostics& ranked, const DiagnosticKind& kind) {
  constexpr size_t kMostApart = 15;
  size_t seen = 0;
  foldByFile(
      ranked,
      [&](const Diagnostic& found) {
        return found.kind == &kind && ++seen > kMostApart && found.fix.empty();
      },
      [](Diagnostic& first, const Diagnostic& later) {
        first.notes.push_back({std::string(games::kAlsoHere), later.range});
      });
}

} // namespace

void Analyzer::analyze(const Workspace& workspace) {
  diagnostics_.clear();
  const WarningSettings settings(workspace.lintSettings(), workspace.mod() != nullptr, diagnostics_);
  const auto admit = [&](Diagnostic& found) { return settings.admit(found, workspace.sources()); };

  // Neither needs the other, and most of each is work for one thread.
  std::packaged_task<Diagnostics()> findMistakes([&] { return linter_.check(*workspace.mod(), admit); });
  std::future<Diagnostics> mistakes = findMistakes.get_future();
  std::optional<Thread> linting;
  if (workspace.mod())
    linting.emplace(std::ref(findMistakes));

  summaries_.update(workspace.program(), workspace.sources());
  model_ = std::make_unique<cost::CostModel>(summaries_, model_.get());
  Findings findings(*model_, settings);
  for (const Warning* warning : allWarnings())
    findings.run(warning->kind, warning->check);
  findings.run(games::kMissingTextKind, checkOwnTexts);

  if (linting)
    llvm::append_range(diagnostics_, mistakes.get());
  for (Diagnostic& diagnostic : std::move(findings).ranked())
    if (admit(diagnostic))
      diagnostics_.push_back(std::move(diagnostic));
  foldCheapest(diagnostics_, warning::kNarrowerCollection.kind);
}

} // namespace bsm
