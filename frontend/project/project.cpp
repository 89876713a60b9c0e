#include "frontend/project/project.h"

#include "frontend/profile/descriptor.h"
#include "frontend/project/file_names.h"
#include "frontend/project/installation.h"
#include "frontend/project/layout.h"
#include "frontend/project/lint_file.h"
#include "frontend/project/manifest.h"
#include "frontend/project/mod_layout.h"
#include "frontend/project/mod_packages.h"
#include "frontend/project/names_base.h"
#include "frontend/project/names_file.h"
#include "frontend/project/profile_loader.h"
#include "support/failure.h"
#include "support/files.h"

namespace bsm {
namespace {

void addGameAndMods(const std::string& root, const ProjectOptions& options, FileStore& store,
                    Project& project) {
  if (!options.bases.empty() || !options.scriptDocs.empty())
    throw Failure("--base and --script-docs are for a mod of an existing game, and need --game");
  if (!options.previous.empty())
    throw Failure("--previous is for a mod of an existing game, and needs --game");
  std::vector<std::string> mods;
  std::optional<std::string> game = root;
  if (!store.exists(joinPath(root, kGameManifest))) {
    mods.push_back(root);
    game = gameOfMod(root, store);
    game = game ? game : findAbove(root, {kGameManifest}, store);
    if (!game)
      throw Failure("the mod in {} does not say where its game is: add `game = \"path\"` to its {}",
                    displayPath(root), kModManifest);
  }
  for (const std::string& mod : options.mods)
    mods.push_back(absolutePath(mod));
  readManifests(*game, mods, store, project);
  listProjectFiles(project, store);
}

/// bsm quotes what it reads, and a mod may come from anyone, so its lint.bsm cannot have just any folder
/// read. `options` are the `given` ones with what that file adds.
void refuseStrangeFolders(const std::string& root, const ProjectOptions& given, const ProjectOptions& options,
                          const FolderIndex& disk) {
  if (given.bases.empty())
    for (const std::string& base : options.bases)
      if (!isNamesFile(base) && !isGameOrMod(base, disk))
        throw Failure("{} names {} as a base, but that is neither a game nor a mod with a descriptor; if you "
                      "trust it, give it with --base",
                      displayPath(joinPath(root, kLintFile)), displayPath(base));
  // Only files with the names of a game's logs are read, so those must be what they seem.
  if (given.scriptDocs.empty() && !options.scriptDocs.empty())
    for (const std::string& name : disk.entries(options.scriptDocs))
      fileInside(options.scriptDocs, name);
}

void addModOfExistingGame(const std::string& root, const ProjectOptions& given, ProjectOptions options,
                          FileStore& store, Project& project) {
  // A lint.bsm may well name the very file that is about to be learnt.
  if (options.gameAlone && given.bases.empty())
    std::erase_if(options.bases, [&](const std::string& base) { return !isGameFolder(base, *project.disk); });
  refuseStrangeFolders(root, given, options, *project.disk);
  readNamesFiles(options, project);
  loadProfile(root, options, store, project);
  adoptNamesFiles(options, project);
  if (project.game && options.bases.empty() && !options.noBase)
    addInstalled(root, *project.game, *project.disk, options);
  if (!options.scriptDocs.empty())
    loadLogs(options.scriptDocs, project);
  resizeTables(project);
  addPackagesOfExistingGame(root, options, store, project);
  listFilesOfExistingGame(project, store);
}

/// Whether `holds` does for `path` as it is, or beneath one of the profile's roots.
bool inAnyRoot(const Project& project, llvm::StringRef path,
               llvm::function_ref<bool(const std::string&)> holds) {
  const auto beneath = [&](const std::string& root) { return !root.empty() && holds(root + path.str()); };
  return holds(path.str()) || (project.profile && llvm::any_of(project.profile->files.roots, beneath));
}

} // namespace

bool Project::hasFile(llvm::StringRef path, bool ofGame) const {
  return inAnyRoot(*this, path, [&](const std::string& full) {
    return (names && names->files.find(keyOfPath(full))) ||
           llvm::any_of(packages, [&](const Package& package) {
             return (package.isGame || !ofGame) && disk->find(package.root, full);
           });
  });
}

bool Project::replaces(llvm::StringRef folder) const {
  return inAnyRoot(*this, folder, [&](const std::string& full) {
    return llvm::any_of(packages, [folded = foldedPath(full)](const Package& package) {
      return !package.base && llvm::is_contained(package.descriptor.replacedFolders, folded);
    });
  });
}

Project discoverProject(const ProjectOptions& options, FileStore& store) {
  Project project;
  const std::string root = options.gameAlone
                               ? tryFindProjectRoot(options).value_or(absolutePath(options.path))
                               : findProjectRoot(options, store);
  if (!store.exists(joinPath(root, kLintFile)))
    refuseMisnamed(root, kLintFile, *project.disk);
  const LintFile lint = readLintFile(root, options, store, project);
  if (!options.gameAlone && hasManifest(root, store) && lint.options.game.empty() &&
      lint.options.profile.empty())
    addGameAndMods(root, lint.options, store, project);
  else
    addModOfExistingGame(root, options, lint.options, store, project);
  if (!options.scenarios)
    std::erase_if(project.files, [](const ProjectFile& file) { return file.content == Content::Test; });
  if (!options.expressionTable.empty())
    project.files.push_back({.id = store.idOf(absolutePath(kExpressionFile)),
                             .content = Content::Test,
                             .expressionTable = options.expressionTable});

  const std::string prefix = joinPath(root, "");
  for (ProjectFile& file : project.files)
    if (llvm::StringRef path = store.path(file.id); path.consume_front(prefix) && lint.excludes(path))
      file.reported = false;
  return project;
}

} // namespace bsm
