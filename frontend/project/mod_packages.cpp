#include "frontend/project/mod_packages.h"

#include "frontend/project/file_names.h"
#include "frontend/project/names_base.h"
#include "support/failure.h"
#include "support/files.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace bsm {
namespace {

/// Where an installation of the newer games keeps its content.
constexpr llvm::StringRef kInstalledContent = "game";

class PackageAdder {
public:
  PackageAdder(FileStore& store, Project& project) : store_(store), project_(project), disk_(*project.disk) {}

  void addBase(const std::string& given) {
    if (isNamesFile(given))
      return add({.root = given, .base = true, .isGame = true, .isWholeGame = true});
    if (!llvm::sys::fs::exists(given))
      throw Failure("the base {} does not exist", displayPath(given));
    const std::string root = contentFolderOf(given, disk_);
    Descriptor descriptor = descriptorOf(root, given);
    if (descriptor.files.empty())
      addGame(root);
    else
      add({.root = root, .base = true, .descriptor = std::move(descriptor)});
  }

  void addMod(const std::string& root, const std::string& given) {
    add({.root = root, .descriptor = descriptorOf(root, given)});
  }

private:
  Descriptor descriptorOf(const std::string& root, const std::string& given) {
    if (!llvm::sys::fs::is_directory(root))
      throw Failure("{} is not a folder", displayPath(root));
    if (!hasDescriptor(root, disk_))
      refuseMisnamed(root, kModDescriptor, disk_);
    return readDescriptor(root, store_, modOfLauncherFile(given) ? given : "");
  }

  void addGame(const std::string& root) {
    if (project_.names)
      throw Failure(
          "the base {} has no descriptor, so it is a game, but the names file stands in for the game",
          displayPath(root));
    if (const std::vector<const BuiltInGame*> shown = gamesShownBy(root, disk_);
        project_.game && shown.size() == 1 && shown.front() != project_.game)
      throw Failure("the base {} is for {}, and the mod is for {}", displayPath(root), shown.front()->name,
                    project_.game->name);
    const FileRules& rules = project_.profile->files;
    const auto addPart = [&](const std::string& part) { add({.root = part, .base = true, .isGame = true}); };
    if (llvm::sys::path::filename(root).equals_insensitive(kInstalledContent))
      for (const std::string& name : rules.engineFolders)
        if (const std::optional<std::string> folder =
                disk_.find(llvm::sys::path::parent_path(root).str(), name))
          addPart(*folder);
    add({.root = root, .base = true, .isGame = true, .isWholeGame = true});
    for (const std::string& name : rules.addOnFolders)
      if (const std::optional<std::string> folder = disk_.find(root, name))
        llvm::for_each(disk_.subfolders(*folder), addPart);
  }

  void add(Package package) {
    package.name = llvm::sys::path::filename(package.root);
    for (const FileId id : package.descriptor.files)
      project_.files.push_back({.id = id,
                                .package = static_cast<uint32_t>(project_.packages.size()),
                                .relativePath = llvm::sys::path::filename(store_.path(id)).str(),
                                .reported = !package.base});
    if (package.descriptor.damage)
      project_.diagnostics.push_back(*package.descriptor.damage);
    project_.packages.push_back(std::move(package));
  }

  FileStore& store_;
  Project& project_;
  const FolderIndex& disk_;
};

void findMissingDependencies(Project& project) {
  for (const Package& package : project.packages) {
    for (const Descriptor::Identity& needed : package.descriptor.dependencies) {
      const auto isNeeded = [&](const Package& other) { return needed.matches(other.descriptor.identity); };
      const std::string& name = needed.name.empty() ? needed.id : needed.name;
      if (llvm::none_of(project.packages, isNeeded) && !llvm::is_contained(project.missingDependencies, name))
        project.missingDependencies.push_back(name);
    }
  }
}

} // namespace

std::string contentFolderOf(const std::string& base, const FolderIndex& disk) {
  if (std::optional<std::string> mod = modOfLauncherFile(base))
    return std::move(*mod);
  return hasDescriptor(base, disk) ? base : disk.find(base, kInstalledContent).value_or(base);
}

bool isGameOrMod(const std::string& base, const FolderIndex& disk) {
  const std::string content = contentFolderOf(base, disk);
  return hasDescriptor(content, disk) || !gamesShownBy(content, disk).empty();
}

bool isGameFolder(const std::string& base, const FolderIndex& disk) {
  return llvm::sys::fs::is_directory(base) && !hasDescriptor(base, disk);
}

void addPackagesOfExistingGame(const std::string& root, const ProjectOptions& options, FileStore& store,
                               Project& project) {
  PackageAdder adder(store, project);
  for (const std::string& base : options.bases)
    if (!options.gameAlone ||
        !hasDescriptor(contentFolderOf(absolutePath(base), *project.disk), *project.disk))
      adder.addBase(absolutePath(base));
  if (options.gameAlone)
    return;
  adder.addMod(root, absolutePath(options.path));
  for (const std::string& mod : options.mods) {
    const std::string given = absolutePath(mod);
    adder.addMod(modOfLauncherFile(given).value_or(given), given);
  }
  findMissingDependencies(project);
}

} // namespace bsm
