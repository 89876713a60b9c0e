#include "cli/diagnostics/fix.h"

#include "analysis/edits.h"
#include "analysis/wording.h"
#include "cli/diagnostics/report.h"
#include "frontend/errors.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/text.h"

#include <map>

namespace bsm {
namespace {

struct Rewrite {
  std::string before;
  std::string after;
};

/// A manifest may name any folder, and a link lead to one. Returns how many fixes it dropped.
size_t dropFixesOutside(std::span<const std::string> given, Diagnostics& diagnostics,
                        const Sources& sources) {
  const auto isGiven = [&](const TextEdit& edit) {
    const std::string file = realPath(sources[edit.range.file].path);
    return llvm::any_of(given, [&](const std::string& path) {
      const std::string real = absolutePath(realPath(absolutePath(path)));
      return file == real || isInside(real, file);
    });
  };
  size_t dropped = 0;
  for (Diagnostic& diagnostic : diagnostics) {
    if (!llvm::all_of(diagnostic.fix, isGiven)) {
      diagnostic.fix.clear();
      ++dropped;
    }
  }
  return dropped;
}

/// With an error, bsm may have misread what a script does. A byte-order mark is right or wrong regardless.
Diagnostics findSafeFixes(const Workspace& workspace) {
  Diagnostics diagnostics = findDiagnostics(workspace);
  for (Diagnostic& diagnostic : diagnostics)
    if (!workspace.diagnostics().empty() && diagnostic.kind != &error::kEncoding)
      diagnostic.fix.clear();
  return diagnostics;
}

/// The fixes were checked together, so none is written if it is plain that one cannot be.
void writeAll(const std::map<std::string, Rewrite>& rewrites) {
  for (const auto& [path, rewrite] : rewrites) {
    requireWritable(path);
    requireUnchanged(path, rewrite.before);
  }
  for (const auto& [path, rewrite] : rewrites) {
    rewriteFile(path, rewrite.before, rewrite.after);
    llvm::errs() << "fixed " << printable(displayPath(path)) << '\n';
  }
}

} // namespace

Diagnostics fixFiles(Workspace& workspace, std::span<const std::string> given) {
  // A fix can uncover another, and of two that overlap one waits for the next pass.
  constexpr int kMostPasses = 100;
  const size_t errors = workspace.diagnostics().size();
  Diagnostics diagnostics = findSafeFixes(workspace);
  if (errors > 0)
    llvm::errs() << (workspace.mod() ? "bsm: only byte-order marks are fixed while there are syntax errors\n"
                                     : "bsm: nothing is fixed while there are errors\n");
  std::map<std::string, Rewrite> rewrites;
  size_t outside = dropFixesOutside(given, diagnostics, workspace.sources());
  size_t fixes = 0;
  for (int pass = 0; pass < kMostPasses; ++pass) {
    const FixedFiles fixed = applyFixes(workspace.sources(), diagnostics);
    if (fixed.fixes == 0)
      break;
    fixes += fixed.fixes;
    for (const auto& [file, text] : fixed.texts) {
      const SourceFile& source = workspace.sources()[file];
      rewrites.try_emplace(source.path, std::string(source.text())).first->second.after = text;
      workspace.setOverlay(source.path, text);
    }
    workspace.check();
    if (workspace.diagnostics().size() > errors)
      throw Failure("no file was changed, because the fixes would cause an error: {}",
                    workspace.diagnostics().front().message);
    diagnostics = findSafeFixes(workspace);
    outside = dropFixesOutside(given, diagnostics, workspace.sources());
  }
  writeAll(rewrites);
  if (fixes > 0)
    llvm::errs() << "bsm: fixed " << counted(fixes, "warning") << " in " << counted(rewrites.size(), "file")
                 << '\n';
  if (outside > 0)
    llvm::errs() << "bsm: " << counted(outside, "warning") << " outside the given path could be fixed too\n";
  return diagnostics;
}

} // namespace bsm
