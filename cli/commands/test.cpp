#include "cli/commands/command.h"
#include "cli/diagnostics/report.h"
#include "cli/outputs.h"
#include "cli/project_options.h"
#include "cli/scenarios/reports.h"
#include "frontend/language/context.h"
#include "frontend/workspace.h"
#include "support/failure.h"
#include "support/files.h"

namespace bsm {
namespace {

struct TestOptions {
  ProjectOptions project{.scenarios = true};
  Format format = Format::Text;
  std::string filter;
  std::string junit;
};

/// A game's path stands for all the tests, its mods' too. Any other stands for those at or beneath it, and
/// failing that for those of its game or mod.
std::vector<const ProjectFile*> chosenFiles(const CheckContext& context, const std::string& given) {
  const auto beneath = [&](const std::string& path) {
    std::vector<const ProjectFile*> files;
    const bool isGame = path == context.project.packages.front().root;
    for (const ProjectFile& file : context.project.files)
      if (file.content == Content::Test &&
          (isGame || joinPath(context.store.path(file.id), "").starts_with(joinPath(path, ""))))
        files.push_back(&file);
    return files;
  };
  const std::vector<const ProjectFile*> files = beneath(absolutePath(given));
  return files.empty() ? beneath(findProjectRoot({given})) : files;
}

/// The file of --junit. However a run ends, it holds no earlier run's results.
class JUnitFile {
public:
  explicit JUnitFile(const std::string& path) : path_(path) {}

  void start() const {
    if (!isStream(path_))
      fail("the run did not finish");
  }
  void fail(std::string_view cause, std::string_view details = {}) const {
    write([&](llvm::raw_ostream& out) { printJUnitError(out, cause, details); });
  }
  void write(llvm::function_ref<void(llvm::raw_ostream&)> print) const {
    if (!path_.empty())
      replaceFile(path_, print);
  }

  /// Runs `work`, and notes why if it throws.
  auto during(auto work) const try { return work(); } catch (const std::exception& failure) {
    fail(failure.what());
    throw;
  }

private:
  const std::string& path_;
};

ExitCode runScenarios(const TestOptions& options, Workspace& workspace, const JUnitFile& junit) {
  Diagnostics diagnostics = findErrors(workspace);
  std::vector<Scenario> scenarios;
  if (diagnostics.empty()) {
    for (const ProjectFile* file : chosenFiles(workspace.context(), options.project.path)) {
      EntryReader in = workspace.context().store[file->id].reader(diagnostics);
      llvm::append_range(scenarios, readScenarios(in));
    }
  }
  for (const Scenario& scenario : scenarios)
    checkOutcomeNames(scenario, diagnostics);
  if (!diagnostics.empty()) {
    std::string details;
    llvm::raw_string_ostream detailsOut(details);
    renderText(detailsOut, diagnostics, workspace.sources());
    junit.fail("no scenario ran, since the scripts have errors", details);
    printDiagnostics(diagnostics, workspace.sources(), options.format);
    return ExitCode::ContentAtFault;
  }
  std::erase_if(scenarios, [&](const Scenario& scenario) {
    return !llvm::StringRef(scenario.name).contains(options.filter);
  });
  if (scenarios.empty() && !options.filter.empty())
    throw Failure("no scenario has `{}` in its name", options.filter);

  const Probes probes(workspace);
  const std::vector<Verdict> verdicts = play(scenarios, probes);

  junit.write([&](llvm::raw_ostream& out) { printJUnit(out, verdicts, workspace.sources()); });
  if (options.format == Format::Json)
    printJson(llvm::outs(), {{"version", 1}, {"scenarios", toJson(verdicts, workspace.sources())}});
  else
    printVerdicts(llvm::outs(), verdicts, workspace.sources());
  const bool failed =
      llvm::any_of(verdicts, [](const Verdict& verdict) { return verdict.fault.has_value(); });
  return failed ? ExitCode::ContentAtFault : ExitCode::Done;
}

ExitCode test(const TestOptions& options) {
  Outputs outputs;
  outputs.add("--junit", options.junit);
  const JUnitFile junit(options.junit);
  Workspace workspace(options.project);
  junit.during([&] { workspace.check(); });
  outputs.protectAll(workspace.inputs());
  junit.start();
  return junit.during([&] { return runScenarios(options, workspace, junit); });
}

} // namespace

CommandBody testCommand(CLI::App& command) {
  const auto options = std::make_shared<TestOptions>();
  command.description("Run the scenarios in tests/");
  command.footer("Examples:\n"
                 "  bsm test                       those of this game and its mods\n"
                 "  bsm test tests/war.bsm         those of one file\n"
                 "  bsm test --filter famine       those with `famine` in their name\n"
                 "  bsm test --junit report.xml    also write a report for a CI service");
  addProjectOptions(command, options->project);
  command.add_option("--filter", options->filter, "Run only the scenarios whose name holds this")
      ->type_name("TEXT");
  command.add_option("--junit", options->junit, "Write the results as JUnit XML")->type_name("FILE");
  addFormatOption(command, options->format, {Format::Text, Format::Json});
  return [options] { return withFailureDocument(options->format, [&] { return test(*options); }); };
}

} // namespace bsm
