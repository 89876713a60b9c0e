#include "frontend/project/project.h"

#include "frontend/profile/descriptor.h"
#include "frontend/project/layout.h"
#include "frontend/project/lint_file.h"
#include "frontend/project/manifest.h"
#include "frontend/project/mod_layout.h"
#include "frontend/project/mod_packages.h"
#include "frontend/project/profile_loader.h"
#include "support/failure.h"
#include "support/files.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace bsm {
namespace {

void addGameAndMods(const std::string& root, const ProjectOptions& options, FileStore& store,
                    Project& project) {
  if (!options.bases.empty() || !options.scriptDocs.empty())
    throw Failure("--base and --script-docs are for a mod of an existing game, and need --game");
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

void addModOfExistingGame(const std::string& root, const ProjectOptions& options, FileStore& store,
                          Project& project) {
  loadProfile(root, options, store, project);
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

bool Project::hasFile(llvm::StringRef path) const {
  return inAnyRoot(*this, path, [&](const std::string& full) {
    return llvm::any_of(packages,
                        [&](const Package& package) { return disk->find(package.root, full).has_value(); });
  });
}

bool Project::replaces(llvm::StringRef folder) const {
  return inAnyRoot(*this, folder, [&](const std::string& full) {
    return llvm::any_of(packages, [folded = foldedPath(full)](const Package& package) {
      return !package.base && llvm::is_contained(package.descriptor.replacedFolders, folded);
    });
  });
}

std::optional<std::string> findAbove(llvm::StringRef path, llvm::ArrayRef<std::string_view> markers,
                                     const FileStore& store) {
  for (; !path.empty(); path = llvm::sys::path::parent_path(path))
    if (llvm::any_of(markers, [&](std::string_view marker) { return store.exists(joinPath(path, marker)); }))
      return path.str();
  return std::nullopt;
}

std::string findProjectRoot(const ProjectOptions& options, const FileStore& store) {
  std::string path = absolutePath(options.path);
  if (!store.exists(path))
    throw Failure("{} does not exist", options.path);
  const bool forExistingGame = !options.game.empty() || !options.profile.empty();
  std::optional<std::string> root =
      forExistingGame
          ? findAbove(path, {kLintFile, kModDescriptor, kModMetadata, "common", "events", "in_game"}, store)
          : findAbove(path, {kGameManifest, kModManifest, kLintFile, kModDescriptor, kModMetadata}, store);
  if (root)
    return std::move(*root);
  if (forExistingGame)
    throw Failure("{} is not in a mod: no folder there or above has a descriptor, `common` or `events`",
                  options.path);
  throw Failure("there is no {} or {} in {} or above it; for a mod of an existing game, give --game",
                kGameManifest, kModManifest, options.path);
}

std::optional<std::string> tryFindProjectRoot(const ProjectOptions& options) try {
  return findProjectRoot(options);
} catch (const Failure&) {
  return std::nullopt;
}

Project discoverProject(const ProjectOptions& options, FileStore& store) {
  Project project;
  const std::string root = findProjectRoot(options, store);
  const LintFile lint = readLintFile(root, options, store, project);
  if (hasManifest(root, store) && lint.options.game.empty() && lint.options.profile.empty())
    addGameAndMods(root, lint.options, store, project);
  else
    addModOfExistingGame(root, lint.options, store, project);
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
