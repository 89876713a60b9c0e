#pragma once

#include "frontend/project/options.h"

namespace CLI {
class App;
}

namespace bsm {

class Workspace;

/// PATH and --mod. `options` must outlive the command.
void addProjectOptions(CLI::App& command, ProjectOptions& options);

/// --game, --profile, --base and --script-docs, for the commands that serve mods of existing games.
void addGameOptions(CLI::App& command, ProjectOptions& options);

/// Where this user keeps what is learnt from games; empty for nowhere.
std::string cacheFolder();

/// glibc would grow a thread's heap by a system call for each page, and give back at once what an edit frees.
void growHeapInLargeSteps();

/// Loads and checks a project. It is never freed, which for a large mod would take a tenth of the run.
Workspace& checkUntilExit(const ProjectOptions& options);

/// `--language`, for the game's texts.
void addLanguageOption(CLI::App& command, std::string& language);

} // namespace bsm
