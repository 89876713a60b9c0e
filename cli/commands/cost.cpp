#include "analysis/analyzer.h"
#include "cli/commands/command.h"
#include "cli/cost/cost_report.h"
#include "cli/diagnostics/report.h"
#include "cli/project_options.h"

namespace bsm {
namespace {

struct CostOptions {
  ProjectOptions project;
  Format format = Format::Text;
  std::optional<uint32_t> top;
};

ExitCode printCost(const CostOptions& options) {
  const Workspace& workspace = checkUntilExit(options.project);
  Analyzer analyzer;
  analyzer.analyze(workspace);
  const Diagnostics& errors = workspace.diagnostics();
  // An existing game runs a mod in spite of its mistakes, so the rest of it still has a cost.
  if (!errors.empty() && !workspace.program().open) {
    if (options.format == Format::Html)
      renderText(llvm::errs(), errors, workspace.sources());
    else
      printDiagnostics(errors, workspace.sources(), options.format);
    return ExitCode::ContentAtFault;
  }
  if (!errors.empty())
    llvm::errs()
        << "bsm: `bsm check` reports errors in this mod; the scripts that hold them may be missing here\n";

  constexpr uint32_t kTableRows = 20;
  const CostReport report(analyzer.costs(),
                          options.top.value_or(options.format == Format::Text ? kTableRows : UINT32_MAX));
  if (options.format == Format::Json)
    renderCostJson(llvm::outs(), report);
  else if (options.format == Format::Html)
    renderCostHtml(llvm::outs(), report);
  else
    renderCostTable(llvm::outs(), report);
  return ExitCode::Done;
}

} // namespace

CommandBody costCommand(CLI::App& command) {
  command.description("Rank entry points by the members that their scans visit each day");
  command.footer(R"(Examples:
  bsm cost                                  the twenty dearest entry points
  bsm cost my_mod --game hoi4 --top 5
  bsm cost --format html > cost.html        a flame graph, down to each iterator)");
  const auto options = std::make_shared<CostOptions>();
  addProjectOptions(command, options->project);
  command.add_option("--top", options->top, "Show only the N dearest (default: 20 as text, otherwise all)")
      ->type_name("N");
  addFormatOption(command, options->format, {Format::Text, Format::Json, Format::Html});
  addGameOptions(command, options->project);
  return [options] { return withFailureDocument(options->format, [&] { return printCost(*options); }); };
}

} // namespace bsm
