#include "frontend/project/mod_packages.h"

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
    const std::string root = disk_.find(given, kInstalledContent).value_or(given);
    Descriptor descriptor = readDescriptor(root, store_);
    if (descriptor.files.empty())
      addGame(root);
    else
      add({.root = root, .base = true, .descriptor = std::move(descriptor)});
  }

  void addMod(const std::string& root) { add({.root = root, .descriptor = readDescriptor(root, store_)}); }

private:
  void addGame(const std::string& root) {
    const FileRules& rules = project_.profile->files;
    const auto addPart = [&](const std::string& part) { add({.root = part, .base = true, .isGame = true}); };
    if (llvm::sys::path::filename(root).equals_insensitive(kInstalledContent))
      for (const std::string& name : rules.engineFolders)
        if (const std::optional<std::string> folder =
                disk_.find(llvm::sys::path::parent_path(root).str(), name))
          addPart(*folder);
    addPart(root);
    for (const std::string& name : rules.addOnFolders)
      if (const std::optional<std::string> folder = disk_.find(root, name))
        llvm::for_each(disk_.subfolders(*folder), addPart);
  }

  void add(Package package) {
    if (!llvm::sys::fs::is_directory(package.root))
      throw Failure("{} is not a folder", displayPath(package.root));
    package.name = llvm::sys::path::filename(package.root);
    for (const FileId id : package.descriptor.files)
      project_.files.push_back({.id = id,
                                .package = static_cast<uint32_t>(project_.packages.size()),
                                .relativePath = store_.path(id).substr(joinPath(package.root, "").size()),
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

void addPackagesOfExistingGame(const std::string& root, const ProjectOptions& options, FileStore& store,
                               Project& project) {
  PackageAdder adder(store, project);
  for (const std::string& base : options.bases)
    adder.addBase(absolutePath(base));
  adder.addMod(root);
  for (const std::string& mod : options.mods)
    adder.addMod(absolutePath(mod));
  findMissingDependencies(project);
}

} // namespace bsm
