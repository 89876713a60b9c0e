#include "cli/commands/command.h"
#include "cli/diagnostics/report.h"
#include "cli/project_options.h"
#include "cli/run/open_game.h"
#include "cli/scenarios/reports.h"
#include "frontend/language/context.h"
#include "frontend/workspace.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/suggest.h"

#include <llvm/Support/WithColor.h>

namespace bsm {
namespace {

struct EvalOptions {
  ProjectOptions project;
  std::string expression;
  std::string row = "world";
  std::string load;
  std::string language;
  uint32_t days = 0;
  uint64_t seed = 0;
  bool explain = false;
  Format format = Format::Text;
};

/// A lone word is first taken for a number, and then for the name of a condition or marker.
void checkExpression(Workspace& workspace, const std::string& expression) {
  const auto passes = [&](const std::string& text) {
    workspace.setOverlay(std::string(kExpressionFile), text);
    workspace.check();
    return workspace.diagnostics().empty();
  };
  if (!passes(expression) && !passes(expression + " = yes"))
    passes(expression);
}

[[noreturn]] void failToFind(const std::string& message, llvm::StringRef name, const auto& names) {
  throw Failure("{}", withSuggestion(message, closestName(name, names)));
}

Slot findRow(const Game& game, TableId table, llvm::StringRef id) {
  const std::string& name = game.bundle().schema.tables[table].name;
  const Slot row = table == kWorld ? kWorldRow : game.findRow(table, id);
  if (row == kNoRow && id.empty())
    throw Failure("--on needs a row: `{}:NAME`", name);
  if (row == kNoRow)
    failToFind(formatted("on day {}, there is no {} `{}`", game.day(), name, id), id,
               game.bundle().setup.rowNames[table]);
  return row;
}

Json errorsToJson(const Evaluation& evaluation, const Bundle& bundle) {
  Json errors = Json::array();
  for (const ScriptError& error : evaluation.errors) {
    const Site& site = bundle.sites[error.site];
    errors.push_back({{"kind", nameOf(error.kind)},
                      {"message", error.message},
                      {"file", bundle.files[site.file]},
                      {"line", site.line},
                      {"column", site.column}});
  }
  return errors;
}

void printResult(const Evaluation& evaluation, const Game& game, bool isFormula, const EvalOptions& options) {
  const std::optional<int64_t> raw = evaluation.value;
  const std::string text = !raw ? "" : isFormula ? Fixed{*raw}.toString() : *raw != 0 ? "yes" : "no";
  const ShownSteps steps = showSteps(evaluation.steps, game);
  if (evaluation.isCutShort)
    llvm::WithColor::warning(llvm::errs(), "bsm")
        << "there are too many steps to keep; only the first are explained\n";
  if (options.format == Format::Json) {
    Json document{{"version", 1},
                  {"value", !raw        ? Json()
                            : isFormula ? Json::parse(text)
                                        : Json(*raw != 0)},
                  {"errors", errorsToJson(evaluation, game.bundle())}};
    if (options.explain)
      document["steps"] = toJson(steps, game.bundle());
    return printJson(llvm::outs(), document);
  }
  printExplanation(llvm::outs(), steps, game.bundle(), "");
  llvm::outs() << (raw ? text : describe(evaluation.errors.front(), game)) << '\n';
}

ExitCode evaluate(EvalOptions options) {
  const auto [tableName, id] = llvm::StringRef(options.row).split(':');
  options.project.expressionTable = tableName;
  Workspace workspace(options.project);
  checkExpression(workspace, options.expression);
  const Model& model = workspace.context().model;
  const TableId table = model.findTable(tableName);
  if (!table)
    failToFind(formatted("--on takes TABLE:ROW, and there is no table `{}`", tableName), tableName,
               model.tables.keys());
  if (const Diagnostics errors = findErrors(workspace); !errors.empty()) {
    printDiagnostics(errors, workspace.sources(), options.format);
    return ExitCode::ContentAtFault;
  }

  const Probes probes(workspace);
  Game game = openGame(probes.bundle, options.load, {.seed = options.seed});
  if (!options.language.empty())
    game.setLanguage(options.language);
  for (uint32_t day = 0; day < options.days; ++day)
    game.step();
  const Rule& rule = workspace.program().rule(workspace.program().probes.front());
  const EntryId probe = probes.entryAt(rule.range);
  const Slot row = findRow(game, table, id);
  const Evaluation evaluation = options.explain ? game.explain(probe, row) : game.evaluate(probe, row);
  printResult(evaluation, game, rule.kind == RuleKind::Formula, options);
  return evaluation.value ? ExitCode::Done : ExitCode::ContentAtFault;
}

} // namespace

CommandBody evalCommand(CLI::App& command) {
  const auto options = std::make_shared<EvalOptions>();
  command.description("Compute a formula or test a condition on one row, and show why");
  command.footer("Examples:\n"
                 "  bsm eval income --on country:red                 a formula, field or named condition\n"
                 "  bsm eval 'gold > 5  at_war = no' --on country:red --explain\n"
                 "  bsm eval 'every_pop = { add = size }' --load year.sav");
  const auto notEmpty = [](const std::string& text) {
    return llvm::StringRef(text).trim(" \t\n:").empty() ? "it is empty" : "";
  };
  command.add_option("EXPRESSION", options->expression, "A value, conditions, or the steps of a formula")
      ->required()
      ->check(notEmpty)
      ->type_name("");
  addProjectOptions(command, options->project);
  command.add_option("--on", options->row, "The row to run on (default: world)")
      ->check(notEmpty)
      ->type_name("TABLE:ROW");
  command.add_flag("--explain", options->explain, "Show each step's running number, or each test's answer");
  addLanguageOption(command, options->language);
  CLI::Option* load =
      command.add_option("--load", options->load, "Use this save, and not a new game")->type_name("FILE");
  command.add_option("--days", options->days, "Let this many days pass first")
      ->type_name("N")
      ->check(CLI::Range(0, INT32_MAX).description(""));
  command.add_option("--seed", options->seed, "The seed of a new game (default: 0)")
      ->type_name("N")
      ->excludes(load);
  addFormatOption(command, options->format, {Format::Text, Format::Json});
  return [options] { return withFailureDocument(options->format, [&] { return evaluate(*options); }); };
}

} // namespace bsm
