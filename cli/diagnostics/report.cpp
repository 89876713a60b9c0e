#include "cli/diagnostics/report.h"

#include "analysis/analyzer.h"
#include "analysis/warnings/catalog.h"
#include "analysis/wording.h"
#include "backend/compile.h"
#include "cli/diagnostics/baseline.h"
#include "cli/diagnostics/render.h"
#include "cli/outputs.h"
#include "frontend/errors.h"

#include <llvm/Support/FileSystem.h>

namespace bsm {
namespace {

size_t countErrors(const Diagnostics& diagnostics) {
  return std::ranges::count(diagnostics, Severity::Error, &Diagnostic::severity);
}

/// A warning that lint.bsm has raised to an error hides nothing.
bool mayHideWarnings(const Diagnostic& diagnostic, const Sources& sources, bool inExistingGame) {
  const bool isNoText = diagnostic.kind == &error::kEncoding &&
                        llvm::StringRef(sources[diagnostic.range.file].text()).contains('\0');
  return isNoText || !canBeAccepted(*diagnostic.kind, inExistingGame);
}

void printTotals(const Diagnostics& diagnostics) {
  const size_t errors = countErrors(diagnostics);
  if (!diagnostics.empty())
    llvm::outs() << counted(errors, "error") << ", " << counted(diagnostics.size() - errors, "warning")
                 << '\n';
}

} // namespace

void addReportOptions(CLI::App& command, ReportOptions& options) {
  addFormatOption(command, options.format, {Format::Text, Format::Json, Format::Sarif, Format::Github});
  command.add_flag("--deny-warnings", options.denyWarnings, "Exit with 1 if there is a warning");
  CLI::Option* baseline =
      command.add_option("--baseline", options.baseline, "Leave out the warnings that this file lists")
          ->type_name("FILE");
  command.add_flag("--update-baseline", options.updateBaseline, "Write today's warnings to the baseline")
      ->needs(baseline);
}

void addBaseline(Outputs& outputs, const ReportOptions& options) {
  if (options.updateBaseline)
    outputs.add("--update-baseline", options.baseline);
  else
    outputs.protect(options.baseline);
}

Diagnostics findDiagnostics(const Workspace& workspace) {
  Analyzer analyzer;
  analyzer.analyze(workspace);
  Diagnostics diagnostics = findErrors(workspace);
  llvm::append_range(diagnostics, analyzer.diagnostics());
  return diagnostics;
}

ExitCode judgeDiagnostics(Diagnostics& diagnostics, const Sources& sources, const ReportOptions& options,
                          bool inExistingGame) {
  const bool refused = options.updateBaseline && llvm::any_of(diagnostics, [&](const Diagnostic& found) {
                         return mayHideWarnings(found, sources, inExistingGame);
                       });
  if (refused)
    llvm::errs() << "bsm: the baseline is left as it is while there are errors, which may hide warnings\n";
  else if (options.updateBaseline)
    writeBaseline(options.baseline, diagnostics, sources, inExistingGame);
  if (!options.baseline.empty() && (!refused || llvm::sys::fs::exists(options.baseline)))
    applyBaseline(options.baseline, diagnostics, sources, inExistingGame);
  const size_t faults = options.denyWarnings ? diagnostics.size() : countErrors(diagnostics);
  return faults > 0 ? ExitCode::ContentAtFault : ExitCode::Done;
}

void printDiagnostics(const Diagnostics& diagnostics, const Sources& sources, Format format) {
  if (format == Format::Json) {
    renderJson(llvm::outs(), diagnostics, sources);
  } else if (format == Format::Sarif) {
    renderSarif(llvm::outs(), diagnostics, sources);
  } else if (format == Format::Github) {
    renderGithub(llvm::outs(), diagnostics, sources);
  } else {
    renderText(llvm::outs(), diagnostics, sources);
    printTotals(diagnostics);
  }
  llvm::outs().flush();
}

} // namespace bsm
