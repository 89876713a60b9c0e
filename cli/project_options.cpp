#include "cli/project_options.h"

#include "frontend/workspace.h"

#include <CLI/CLI.hpp>
#include <llvm/Support/BuryPointer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace bsm {

void growHeapInLargeSteps() {
#ifdef __GLIBC__
  mallopt(M_TOP_PAD, 64 << 20);
#endif
}

std::string cacheFolder() {
  if (std::optional<std::string> given = llvm::sys::Process::GetEnv("BSM_CACHE_DIR"))
    return std::move(*given);
  llvm::SmallString<128> folder;
  if (!llvm::sys::path::cache_directory(folder) || !llvm::sys::path::is_absolute(folder))
    return "";
  llvm::sys::path::append(folder, "bsm", "games");
  return folder.str().str();
}

void addProjectOptions(CLI::App& command, ProjectOptions& options) {
  command.add_option("PATH", options.path, "A game, a mod, or a file inside one (default: this folder)")
      ->type_name("");
  command.add_option("--mod", options.mods, "Load this mod after the game's own; may be repeated")
      ->type_name("DIR")
      ->allow_extra_args(false);
}

void addGameOptions(CLI::App& command, ProjectOptions& options) {
  const std::string heading = "MODS FOR EXISTING GAMES";
  command.add_option("--game", options.game, "The game that the mod is for, if its descriptor does not tell")
      ->type_name("NAME")
      ->group(heading);
  command.add_option("--profile", options.profile, "Use this game profile in place of a built-in one")
      ->type_name("FILE")
      ->group(heading);
  command
      .add_option("--base", options.bases,
                  "Load this game, names file or mod beneath, and not those that are found; may be repeated")
      ->type_name("PATH")
      ->allow_extra_args(false)
      ->group(heading);
  command
      .add_flag("--no-base", options.noBase,
                "Load no base, and do not look for the game, its logs or other mods")
      ->excludes("--base")
      ->group(heading);
  command
      .add_option("--script-docs", options.scriptDocs, "Check scopes by the logs of the game's script_docs")
      ->type_name("DIR")
      ->group(heading);
}

Workspace& checkUntilExit(const ProjectOptions& options) {
  growHeapInLargeSteps();
  ProjectOptions cached = options;
  cached.cacheFolder = cacheFolder();
  // A names file and a comparison with one take a digest of every file.
  cached.skipsLearntFiles = !options.gameAlone && options.previous.empty();
  auto* workspace = new Workspace(std::move(cached));
  llvm::BuryPointer(workspace);
  workspace->check();
  return *workspace;
}

void addLanguageOption(CLI::App& command, std::string& language) {
  command.add_option("--language", language, "Show the game's texts in this one (default: its first)")
      ->type_name("NAME");
}

} // namespace bsm
