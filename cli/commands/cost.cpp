#include "analysis/analyzer.h"
#include "cli/commands/command.h"
#include "cli/cost/comparison.h"
#include "cli/cost/cost_report.h"
#include "cli/diagnostics/report.h"
#include "cli/project_options.h"

#include <llvm/Support/WithColor.h>

#include <cmath>

namespace bsm {
namespace {

struct CostOptions {
  ProjectOptions project;
  Format format = Format::Text;
  std::optional<uint32_t> top;
  std::string compare;
  std::optional<double> maxGrowth;
};

ExitCode printComparison(const CostOptions& options, const CostReport& report, const CostSnapshot& earlier) {
  CostComparison comparison(earlier,
                            CostSnapshot(costJson(report, report.entries), earlier.countsStatements));
  comparison.maxGrowth = options.maxGrowth;
  comparison.errors = report.workspace.diagnostics().size();
  if (options.format == Format::Json) {
    Json document = costJson(report, report.shown());
    document["comparison"] = comparisonJson(comparison, report.top);
    printJson(llvm::outs(), document);
  } else {
    (options.format == Format::Markdown ? renderComparisonMarkdown
                                        : renderComparisonText)(llvm::outs(), comparison, report.top);
  }
  if (!comparison.exceedsLimit())
    return ExitCode::Done;
  llvm::outs().flush();
  llvm::WithColor::error(llvm::errs(), "bsm") << describeExcess(comparison) << '\n';
  return ExitCode::ContentAtFault;
}

ExitCode printCost(const CostOptions& options) {
  if (options.format == (options.compare.empty() ? Format::Markdown : Format::Html))
    throw CLI::ValidationError("--format", "markdown is only for --compare, and html is not");
  const std::optional earlier =
      options.compare.empty() ? std::nullopt : std::optional(CostSnapshot::read(options.compare));
  const Workspace& workspace = checkUntilExit(options.project);
  Analyzer analyzer;
  analyzer.analyze(workspace);
  const Diagnostics& errors = workspace.diagnostics();
  // An existing game runs a mod in spite of its mistakes, so the rest of it still has a cost.
  if (!errors.empty() && !workspace.mod()) {
    if (options.format == Format::Html || options.format == Format::Markdown)
      renderText(llvm::errs(), errors, workspace.sources());
    else
      printDiagnostics(errors, workspace.sources(), options.format);
    return ExitCode::ContentAtFault;
  }
  if (!errors.empty())
    llvm::errs()
        << "bsm: `bsm check` reports errors in this mod; the scripts that hold them may be missing here\n";

  constexpr uint32_t kTableRows = 20;
  const bool isTable = options.format == Format::Text || options.format == Format::Markdown;
  const CostReport report(workspace, analyzer.costs(),
                          options.top.value_or(isTable ? kTableRows : UINT32_MAX));
  if (earlier)
    return printComparison(options, report, *earlier);
  if (options.format == Format::Json)
    printJson(llvm::outs(), costJson(report, report.shown()));
  else if (options.format == Format::Html)
    renderCostHtml(llvm::outs(), report);
  else
    renderCostTable(llvm::outs(), report);
  return ExitCode::Done;
}

std::string readPercent(const std::string& text) {
  llvm::StringRef number = text;
  number.consume_back("%");
  if (double percent = 0; number.getAsDouble(percent) || !std::isfinite(percent) || percent < 0)
    throw CLI::ValidationError("give a percentage, such as 10 or 2.5%");
  return number.str();
}

} // namespace

CommandBody costCommand(CLI::App& command) {
  command.description(
      "Rank entry points by the members that they visit and the statements that they run each day");
  command.footer(R"(Examples:
  bsm cost                                  the twenty dearest entry points
  bsm cost my_mod --game hoi4 --top 5
  bsm cost --format html > cost.html        a flame graph, down to each iterator
  bsm cost --format json > old.json         before a change...
  bsm cost --compare old.json               ...and what it did to the cost)");
  const auto options = std::make_shared<CostOptions>();
  addProjectOptions(command, options->project);
  command
      .add_option("--top", options->top, "Show only the N dearest (default: 20 in a table, otherwise all)")
      ->type_name("N");
  CLI::Option* compare =
      command.add_option("--compare", options->compare, "List what has changed since this JSON report")
          ->type_name("FILE");
  command
      .add_option("--max-growth", options->maxGrowth,
                  "Exit with 1 if the members or the statements a day grew by more than this")
      ->type_name("PERCENT")
      ->transform(readPercent)
      ->needs(compare);
  addFormatOption(command, options->format, {Format::Text, Format::Json, Format::Html, Format::Markdown});
  addGameOptions(command, options->project);
  return [options] { return withFailureDocument(options->format, [&] { return printCost(*options); }); };
}

} // namespace bsm
