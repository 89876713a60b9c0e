#include "cli/commands/command.h"
#include "cli/outputs.h"
#include "cli/project_options.h"
#include "frontend/games/stored/describe_game.h"
#include "frontend/project/lint_file.h"
#include "frontend/project/mod_packages.h"
#include "frontend/workspace.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/text.h"

#include <llvm/Support/FileSystem.h>

namespace bsm {
namespace {

struct LearnOptions {
  ProjectOptions project{.gameAlone = true};
  std::string path;
  std::string output;
};

/// The path is the game itself, unless it is a mod or the game is given apart.
ProjectOptions projectToLearn(const LearnOptions& options) {
  ProjectOptions project = options.project;
  if (options.path.empty())
    return project;
  project.path = options.path;
  if (!llvm::sys::fs::exists(project.path))
    throw Failure("{} does not exist", project.path);
  if (project.bases.empty() && isGameFolder(project.path, FolderIndex()) &&
      !llvm::sys::fs::exists(joinPath(project.path, kLintFile)))
    project.bases.push_back(project.path);
  return project;
}

ExitCode learn(const LearnOptions& options) {
  Outputs outputs;
  outputs.add("--output", options.output);
  const ProjectOptions toLearn = projectToLearn(options);
  const Workspace& workspace = checkUntilExit(toLearn);
  outputs.protectAll(workspace.inputs());
  const Project& project = workspace.mod()->project;
  const auto game = llvm::find_if(project.packages, std::mem_fn(&Package::isWholeGame));
  if (game == project.packages.end())
    throw Failure("the game was not found; give its folder with --base");
  const std::string bytes = encodeNamesFile(games::describeGame(*workspace.mod()));
  if (bytes.size() > kMaxNamesFileBytes)
    throw Failure("the names of this game take more than {} MB, which a names file cannot hold",
                  kMaxNamesFileBytes >> 20);
  replaceFile(options.output, [&](llvm::raw_ostream& out) { out << bytes; });

  const std::string logs =
      project.logsFolder.empty()
          ? ", but not its logs (run `script_docs` in its console, or give --script-docs)"
          : " and the logs in " + displayPath(project.logsFolder);
  (isStream(options.output) ? llvm::errs() : llvm::outs())
      << printable(formatted("Learnt {} in {}{}.", project.game ? project.game->title : "the game",
                             displayPath(game->root), logs))
      << '\n';
  return ExitCode::Done;
}

} // namespace

CommandBody learnCommand(CLI::App& command) {
  command.description("Write a game's names to one small file, which --base takes in place of the game");
  command.footer(R"(Examples:
  bsm learn -o vic3.names              the installed game of the mod in this folder
  bsm learn --game ck3 -o ck3.names    an installed game, from any folder
  bsm learn old_copy --script-docs old_logs -o old.names)");
  const auto options = std::make_shared<LearnOptions>();
  command.add_option("PATH", options->path, "The game, or a mod for it (default: the mod in this folder)")
      ->type_name("");
  command.add_option("-o,--output", options->output, "The names file to write")
      ->type_name("FILE")
      ->required();
  addGameOptions(command, options->project);
  command.remove_option(command.get_option("--no-base"));
  return [options] { return learn(*options); };
}

} // namespace bsm
