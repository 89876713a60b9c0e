#include "frontend/project/profile_loader.h"

#include "frontend/profile/profile_reader.h"
#include "frontend/profile/script_docs.h"
#include "frontend/project/mod_packages.h"
#include "frontend/project/model_reader.h"
#include "frontend/project/names_file.h"
#include "support/failure.h"
#include "support/files.h"

#include <llvm/ADT/StringExtras.h>

namespace bsm {
namespace {

/// By the game's id in the descriptor, or else by a folder that only one game has, in the mod or in a base.
const BuiltInGame& recogniseGame(const std::string& root, const ProjectOptions& options, FileStore& store,
                                 const Project& project) {
  const FolderIndex& disk = *project.disk;
  const Descriptor descriptor = readDescriptor(root, store);
  for (const BuiltInGame& game : builtInGames())
    if (llvm::is_contained(game.ids, descriptor.gameId))
      return game;
  std::vector<std::string> folders{root};
  for (const std::string& base : options.bases)
    folders.push_back(contentFolderOf(absolutePath(base), disk));
  for (const std::string& folder : folders)
    if (const std::vector<const BuiltInGame*> shown = gamesShownBy(folder, disk); shown.size() == 1)
      return *shown.front();
  if (project.names && !project.names->game.empty())
    return findBuiltInGame(project.names->game);
  if (!options.fallbackGame.empty())
    return findBuiltInGame(options.fallbackGame);
  if (descriptor.damage)
    throw Failure("{}: {}", displayPath(store.path(descriptor.damage->range.file)),
                  descriptor.damage->message);
  throw Failure("cannot tell which game the mod in {} is for; give --game with one of {}", displayPath(root),
                builtInGameNames());
}

const ParsedFile& chooseProfile(const std::string& root, const ProjectOptions& options, FileStore& store,
                                Project& project) {
  if (!options.profile.empty())
    return store.load(absolutePath(options.profile));
  const BuiltInGame& game =
      options.game.empty() ? recogniseGame(root, options, store, project) : findBuiltInGame(options.game);
  project.game = &game;
  return store.loadBuiltIn(formatted("<profile {}>", game.name), game.profile);
}

} // namespace

void loadProfile(const std::string& root, const ProjectOptions& options, FileStore& store, Project& project) {
  const ParsedFile& file = chooseProfile(root, options, store, project);
  project.files.push_back({.id = file.tree.file});
  project.profile = readProfile(file, project.diagnostics);
  for (const std::string& language : project.lint.languages)
    if (const std::vector<std::string>& known = project.profile->files.languages;
        !known.empty() && !llvm::is_contained(known, language))
      throw Failure("lint.bsm names the language `{}`, but the game has only {}", language,
                    llvm::join(known, ", "));
}

void loadLogs(const std::string& folder, Project& project) {
  project.logsFolder = absolutePath(folder);
  const ScriptDocs docs = readScriptDocs(project.logsFolder);
  llvm::append_range(project.otherInputs, docs.files);
  applyScriptDocs(docs, *project.profile);
}

void resizeTables(Project& project) {
  Program program;
  Model model(program, project.profile->vocabulary);
  declareProfileWorld(*project.profile, model);
  applyTableSizes(project, model, project.diagnostics);
  project.profile->schema.tables = std::move(program.schema.tables);
}

} // namespace bsm
