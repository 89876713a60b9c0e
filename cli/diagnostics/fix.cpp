#include "cli/diagnostics/fix.h"

#include "analysis/edits.h"
#include "analysis/wording.h"
#include "cli/diagnostics/report.h"
#include "support/failure.h"
#include "support/files.h"

namespace bsm {

Diagnostics fixFiles(Workspace& workspace) {
  // A fix can uncover another, and of two that overlap one waits for the next pass.
  constexpr int kMostPasses = 100;
  Diagnostics diagnostics = findDiagnostics(workspace);
  if (!workspace.diagnostics().empty()) {
    llvm::errs() << "bsm: nothing is fixed while there are errors\n";
    for (Diagnostic& diagnostic : diagnostics)
      diagnostic.fix.clear();
    return diagnostics;
  }
  std::map<std::string, std::string> texts;
  size_t fixes = 0;
  for (int pass = 0; pass < kMostPasses; ++pass) {
    const FixedFiles fixed = applyFixes(workspace.sources(), diagnostics);
    if (fixed.fixes == 0)
      break;
    fixes += fixed.fixes;
    for (const auto& [file, text] : fixed.texts) {
      const std::string path = workspace.sources()[file].path;
      workspace.setOverlay(path, texts[path] = text);
    }
    workspace.check();
    if (!workspace.diagnostics().empty())
      throw Failure("no file was changed, because the fixes would cause an error: {}",
                    workspace.diagnostics().front().message);
    diagnostics = findDiagnostics(workspace);
  }
  for (const auto& [path, text] : texts)
    replaceFile(path, [&](llvm::raw_ostream& out) { out << text; });
  if (fixes > 0)
    llvm::errs() << "bsm: fixed " << counted(fixes, "warning") << " in " << counted(texts.size(), "file")
                 << '\n';
  return diagnostics;
}

} // namespace bsm
