#include "backend/compile.h"
#include "cli/commands/command.h"
#include "cli/depfile.h"
#include "cli/diagnostics/report.h"
#include "cli/outputs.h"
#include "cli/project_options.h"
#include "frontend/workspace.h"
#include "runtime/bundle/verifier.h"
#include "support/files.h"

namespace bsm {
namespace {

struct BuildOptions {
  ProjectOptions project;
  ReportOptions report;
  std::string output;
  std::string depfile;
};

ExitCode build(const BuildOptions& options) {
  Outputs outputs;
  outputs.add("--output", options.output);
  outputs.add("--depfile", options.depfile);
  addBaseline(outputs, options.report);
  if (!options.depfile.empty())
    requireNameableTarget(options.output);
  const Workspace& workspace = checkUntilExit(options.project);
  outputs.protectAll(workspace.inputs());
  Diagnostics diagnostics = findDiagnostics(workspace);
  const ExitCode code = judgeDiagnostics(diagnostics, workspace.sources(), options.report);
  if (code == ExitCode::Done) {
    const std::string bytes = encodeBundle(*VerifiedBundle(compile(workspace).bundle));
    if (options.depfile.empty())
      replaceFile(options.output, [&](llvm::raw_ostream& out) { out << bytes; });
    else
      writeBundleAndDepfile(options.output, bytes, options.depfile, workspace);
  }
  printDiagnostics(diagnostics, workspace.sources(), options.report.format);
  return code;
}

} // namespace

CommandBody buildCommand(CLI::App& command) {
  const auto options = std::make_shared<BuildOptions>();
  command.description("Check a game and its mods, and write a bundle that runs without them");
  command.footer("Examples:\n"
                 "  bsm build -o game.bsmb                          the game in this folder\n"
                 "  bsm build game --mod mods/trade -o game.bsmb    with one more mod\n"
                 "  bsm build -o game.bsmb --depfile game.d         for Make or Ninja");
  addProjectOptions(command, options->project);
  command.add_option("-o,--output", options->output, "The bundle to write")->type_name("FILE")->required();
  command.add_option("--depfile", options->depfile, "List the files and folders that the bundle depends on")
      ->type_name("FILE");
  addReportOptions(command, options->report);
  return [options] { return withFailureDocument(options->report.format, [&] { return build(*options); }); };
}

} // namespace bsm
