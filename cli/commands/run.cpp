#include "backend/compile.h"
#include "cli/commands/command.h"
#include "cli/diagnostics/report.h"
#include "cli/outputs.h"
#include "cli/project_options.h"
#include "cli/run/checksum_log.h"
#include "cli/run/commands_file.h"
#include "cli/run/open_game.h"
#include "cli/run/progress.h"
#include "frontend/source/load.h"
#include "frontend/workspace.h"
#include "support/failure.h"
#include "support/files.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/WithColor.h>

#include <csignal>

namespace bsm {
namespace {

struct RunOptions {
  ProjectOptions project;
  GameOptions game;
  Format format = Format::Text;
  uint32_t days = 0;
  std::optional<uint64_t> seed;
  std::optional<size_t> scriptCount;
  bool denyErrors = false;
  bool noOptimise = false;
  bool migrate = false;
  std::string language;
  // Files.
  std::string commands;
  std::string load;
  std::string save;
  std::string dump;
  std::string checksums;
  std::string compare;
};

bool isBundle(const std::string& path) {
  const std::string extension = llvm::sys::path::extension(path).lower();
  const bool isSource = llvm::is_contained({".bsm", ".txt", ".wat", ".wasm"}, extension);
  return !llvm::sys::fs::is_directory(path) &&
         (extension == ".bsmb" || (!isSource && llvm::sys::fs::exists(path)));
}

/// Null if it has printed errors.
SharedBundle bundleToRun(const RunOptions& options, const Outputs& outputs) {
  if (isBundle(options.project.path)) {
    if (!options.project.mods.empty())
      throw CLI::ValidationError("--mod", "a bundle's mods are fixed; give --mod to `bsm build`");
    return openBundle(options.project.path);
  }
  Workspace workspace(options.project);
  workspace.check();
  outputs.protectAll(workspace.inputs());
  if (const Diagnostics errors = findErrors(workspace); !errors.empty()) {
    printDiagnostics(errors, workspace.sources(), options.format);
    return nullptr;
  }
  return std::make_shared<VerifiedBundle>(
      compile(workspace, {.optimise = !options.noOptimise, .localPaths = true}).bundle);
}

/// Nothing if it has printed errors.
std::optional<CommandsByDay> commandsToRun(const RunOptions& options) {
  if (options.commands.empty())
    return CommandsByDay();
  LoadedFile file = loadFile(FileId(0), absolutePath(options.commands));
  if (file.diagnostics.empty())
    if (CommandsByDay commands = readCommandsFile(file.tree, file.diagnostics); file.diagnostics.empty())
      return commands;
  Sources sources;
  sources.files.add(std::move(file.source));
  printDiagnostics(file.diagnostics, sources, options.format);
  return std::nullopt;
}

/// Before the run, whose result would otherwise be lost.
Outputs outputsOf(const RunOptions& options) {
  Outputs outputs;
  outputs.add("--save", options.save);
  outputs.add("--dump", options.dump);
  outputs.add("--checksums", options.checksums);
  // A migration may lose things, so the save that it starts from is kept.
  outputs.protect(options.load, options.migrate ? "" : "--save");
  outputs.protectAll(std::array{options.project.path, options.commands, options.compare});
  return outputs;
}

class Run {
public:
  Run(const RunOptions& options, Game game)
      : options_(options), game_(std::move(game)),
        printer_(
            (options.format == Format::Json ? makeJsonPrinter : makeTextPrinter)(game_, options.scriptCount)),
        earlier_(options.compare.empty() ? ChecksumLog() : ChecksumLog::read(options.compare)) {}

  ExitCode play(CommandsByDay commands) {
    warnOfWhatIsIgnored(commands);
    if (!options_.language.empty())
      game_.setLanguage(options_.language);
    // A save already holds what followed its day.
    if (options_.load.empty())
      applyAfterDay(commands);
    noteDay();
    stepDays(commands);
    if (!options_.compare.empty() && !compared_)
      throw Failure("{} holds none of this run's days", displayPath(options_.compare));
    writeFiles();
    printer_->finish(difference_);
    if (difference_)
      llvm::WithColor::error(llvm::errs(), "bsm") << formatted(
          "the runs first differ on day {}, in {}\n", difference_->day, llvm::join(difference_->parts, ", "));
    return difference_ || (options_.denyErrors && sawErrors_) ? ExitCode::ContentAtFault : ExitCode::Done;
  }

private:
  void warnOfWhatIsIgnored(const CommandsByDay& commands) const {
    if (options_.seed && options_.seed != game_.seed())
      llvm::WithColor::warning(llvm::errs(), "bsm")
          << "--seed is ignored: the save has seed " << game_.seed() << '\n';
    if (const auto start = commands.find(0); start != commands.end() && !start->second.atStart.empty())
      llvm::WithColor::warning(llvm::errs(), "bsm") << "commands for day 0 are ignored: the first day is 1\n";
  }

  void stepDays(CommandsByDay& commands) {
    Progress progress(options_.days, options_.format == Format::Json || !llvm::outs().is_displayed());
    for (uint64_t done = 1; done <= options_.days && !difference_; ++done) {
      if (const auto today = commands.find(game_.day() + 1); today != commands.end())
        for (Command& command : today->second.atStart)
          game_.submit(std::move(command));
      game_.step();
      applyAfterDay(commands);
      noteDay();
      progress.update(done);
    }
  }

  void applyAfterDay(const CommandsByDay& commands) {
    if (const auto today = commands.find(game_.day()); today != commands.end())
      for (const Command& command : today->second.after)
        game_.apply(command);
  }

  void noteDay() {
    const bool isFirst = !std::exchange(started_, true);
    if (isFirst && game_.migration())
      printer_->printMigration(*game_.migration(), game_.report());
    else if (!isFirst || game_.day() == 0)
      printer_->printDay(game_.report());
    sawErrors_ |= !game_.report().errors.empty();
    if (!options_.checksums.empty())
      recorded_.record(game_);
    compared_ |= earlier_.covers(game_.day());
    difference_ = earlier_.compare(game_);
  }

  void writeFiles() const {
    if (!options_.save.empty())
      replaceFile(options_.save, [&](llvm::raw_ostream& out) { out << game_.save(); });
    llvm::outs().flush();
    if (!options_.dump.empty())
      replaceFile(options_.dump, [&](llvm::raw_ostream& out) { game_.dump(out); });
    if (!options_.checksums.empty())
      recorded_.write(options_.checksums);
  }

  const RunOptions& options_;
  Game game_;
  const std::unique_ptr<RunPrinter> printer_;
  const ChecksumLog earlier_;
  ChecksumLog recorded_;
  std::optional<Difference> difference_;
  bool started_ = false;
  bool compared_ = false;
  bool sawErrors_ = false;
};

ExitCode run(RunOptions& options) {
  const Outputs outputs = outputsOf(options);
#ifdef SIGPIPE
  // The files are still wanted when the day lines no longer are, as with `| head`.
  if (!outputs.empty())
    std::signal(SIGPIPE, SIG_IGN);
#endif
  std::optional<CommandsByDay> commands = commandsToRun(options);
  SharedBundle bundle = commands ? bundleToRun(options, outputs) : nullptr;
  if (!bundle)
    return ExitCode::ContentAtFault;
  options.game.seed = options.seed.value_or(0);
  options.game.measureScripts = options.scriptCount.has_value();
  const auto open = options.migrate ? openMigrated : openGame;
  return Run(options, open(std::move(bundle), options.load, options.game)).play(std::move(*commands));
}

void addRunOptions(CLI::App& command, RunOptions& options) {
  const auto file = [&](const char* name, std::string& path, const char* help) {
    return command.add_option(name, path, help)->type_name("FILE");
  };
  const auto count = [&](const char* name, auto& value, const char* help, int64_t least = 0,
                         int64_t most = INT32_MAX) {
    return command.add_option(name, value, help)
        ->type_name("N")
        ->check(CLI::Range(least, most).description(""));
  };
  count("--days", options.days, "Run this many more days")->required();
  command.add_option("--seed", options.seed, "The seed of a new game's random draws (default: 0)")
      ->type_name("N");
  count("--threads", options.game.threads, "Run systems on this many threads (default: all cores)", 1, 1024);
  file("--commands", options.commands, "Take the players' commands from this file");
  CLI::Option* load = file("--load", options.load, "Resume this save");
  command.add_flag("--migrate", options.migrate, "Carry that save into content that has changed")
      ->needs(load);
  file("--save", options.save, "Save the game after the last day");
  file("--dump", options.dump, "Write every live row as JSON after the last day");
  count("--script-cost", options.scriptCount, "List this many scripts that took longest");
  addLanguageOption(command, options.language);
  command.add_flag("--deny-errors", options.denyErrors, "Exit with 1 if there was a script error");
  addFormatOption(command, options.format, {Format::Text, Format::Json});

  const std::string heading = "WHEN TWO RUNS DISAGREE";
  file("--checksums", options.checksums, "Write each day's checksum of each field")->group(heading);
  file("--compare", options.compare, "Stop on the first day that differs from these checksums")
      ->group(heading);
  command.add_flag("--no-optimise", options.noOptimise, "Compile without the optimiser")->group(heading);
  std::vector<std::string> sets = instructionSets();
  sets.emplace_back("none");
  command
      .add_option("--instruction-set", options.game.instructionSet,
                  "Run batches on this one, or a row at a time")
      ->type_name("")
      ->check(CLI::IsMember(sets))
      ->group(heading);
}

} // namespace

CommandBody runCommand(CLI::App& command) {
  const auto options = std::make_shared<RunOptions>();
  command.description("Run a game, from its sources or from a bundle");
  command.footer("Examples:\n"
                 "  bsm run --days 365 --script-cost 5              a year, and the dearest scripts\n"
                 "  bsm run game.bsmb --days 30 --save one.sav      run a bundle and save\n"
                 "  bsm run --days 30 --load one.sav --dump w.json  resume, and write the world out\n"
                 "  bsm run --days 30 --checksums a.txt             record a run...\n"
                 "  bsm run --days 30 --compare a.txt               ...and find where another differs");
  addProjectOptions(command, options->project);
  command.get_option("PATH")->description("A game, a mod, or a bundle (default: this folder)");
  addRunOptions(command, *options);
  return [options] { return withFailureDocument(options->format, [&] { return run(*options); }); };
}

} // namespace bsm
