#include "cli/commands/command.h"
#include "cli/diagnostics/checked_against.h"
#include "cli/diagnostics/fix.h"
#include "cli/diagnostics/report.h"
#include "cli/outputs.h"
#include "cli/project_options.h"
#include "frontend/games/mod.h"
#include "frontend/syntax_check.h"
#include "frontend/workspace.h"

#include <llvm/Support/raw_ostream.h>

namespace bsm {
namespace {

struct CheckOptions {
  ProjectOptions project{.scenarios = true};
  std::vector<std::string> morePaths;
  ReportOptions report;
  bool fix = false;
  bool syntaxOnly = false;
};

ExitCode report(Diagnostics diagnostics, const Sources& sources, const ReportOptions& options,
                const games::Mod* mod = nullptr) {
  const ExitCode code = judgeDiagnostics(diagnostics, sources, options, mod != nullptr);
  printDiagnostics(diagnostics, sources, options.format);
  if (mod && options.format == Format::Text)
    llvm::outs() << checkedAgainst(mod->project) << '\n';
  return code;
}

ExitCode check(const CheckOptions& options) {
  if (options.syntaxOnly) {
    std::vector paths{options.project.path};
    llvm::append_range(paths, options.morePaths);
    SyntaxReport found = checkSyntax(paths);
    return report(std::move(found.diagnostics), found.sources, options.report);
  }
  if (!options.morePaths.empty())
    throw CLI::ValidationError(
        "PATH", "give one game or mod, and its mods with --mod; only --syntax-only takes several paths");
  Outputs outputs;
  addBaseline(outputs, options.report);
  Workspace& workspace = checkUntilExit(options.project);
  outputs.protectAll(workspace.inputs());
  std::vector given{options.project.path};
  llvm::append_range(given, options.project.mods);
  Diagnostics found = options.fix ? fixFiles(workspace, given) : findDiagnostics(workspace);
  return report(std::move(found), workspace.sources(), options.report, workspace.mod());
}

} // namespace

CommandBody checkCommand(CLI::App& command) {
  command.description("Report errors, and warn of scripts that are slow or cannot work");
  command.footer(R"(Examples:
  bsm check                                 the game or mod in this folder
  bsm check my_mod --game vic3              a mod for an existing game
  bsm check --fix                           apply the fixes that cannot change a result
  bsm check --deny-warnings --format sarif  for a pipeline
  bsm check --syntax-only common events     only parse these files and folders

`bsm explain RULE` describes each error and warning.)");
  const auto options = std::make_shared<CheckOptions>();
  addProjectOptions(command, options->project);
  command.add_option("MORE", options->morePaths, "With --syntax-only, more files and folders")->type_name("");
  addReportOptions(command, options->report);
  CLI::Option* fix =
      command.add_flag("--fix", options->fix, "Apply the safe fixes, then report what is left");
  command.add_flag("--syntax-only", options->syntaxOnly, "Only parse, in any dialect; needs no project")
      ->excludes(fix, "--mod", "--baseline");
  addGameOptions(command, options->project);
  command
      .add_option("--previous", options->project.previous,
                  "Warn of overrides that are stale since this names file's patch")
      ->type_name("FILE")
      ->group(command.get_option("--base")->get_group());
  return [options] { return withFailureDocument(options->report.format, [&] { return check(*options); }); };
}

} // namespace bsm
