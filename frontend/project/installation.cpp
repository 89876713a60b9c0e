#include "frontend/project/installation.h"

#include "frontend/project/mod_packages.h"
#include "frontend/project/steam.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/platform.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace bsm {
namespace {

namespace fs = llvm::sys::fs;

constexpr std::pair<const char*, const char*> kDocumentFolders[] = {
    {"USERPROFILE", "Documents"}, {"OneDrive", "Documents"}, {"HOME", "Documents"},
    {"XDG_DATA_HOME", ""},        {"HOME", ".local/share"},
};

/// Where the game may keep the user's own mods and its logs.
std::vector<std::string> userFoldersOf(const BuiltInGame& game, const std::optional<SteamGame>& installed) {
  std::vector<std::string> folders;
  // Windows lets the user, or OneDrive, move Documents anywhere.
  if (const std::optional<std::string> documents = registryText(
          RegistryHive::User, R"(Software\Microsoft\Windows\CurrentVersion\Explorer\User Shell Folders)",
          "Personal"))
    folders.push_back(absolutePath(*documents));
  for (const auto& [variable, path] : kDocumentFolders)
    if (std::optional<std::string> folder = beneathVariable(variable, path))
      folders.push_back(std::move(*folder));
  if (installed)
    folders.push_back(installed->protonDocuments);
  for (std::string& folder : folders)
    folder = joinPath(folder, "Paradox Interactive/" + game.title);
  return folders;
}

/// One who has run the game both natively and through Proton has two sets, and the newer is of this patch.
std::string newestLogs(llvm::ArrayRef<std::string> folders, llvm::StringRef log, const FolderIndex& disk) {
  std::string newest;
  llvm::sys::TimePoint<> written;
  for (const std::string& folder : folders) {
    const std::optional<std::string> path = disk.find(folder, log);
    if (fs::file_status status; path && !fs::status(*path, status) && status.getSize() > 0 &&
                                (newest.empty() || status.getLastModificationTime() > written)) {
      newest = llvm::sys::path::parent_path(*path);
      written = status.getLastModificationTime();
    }
  }
  return newest;
}

/// Another mod's faults are not this one's.
Descriptor descriptorIfSound(const std::string& folder) try {
  FileStore store;
  return readDescriptor(folder, store);
} catch (const Failure&) {
  return {};
}

class DependencyFinder {
public:
  DependencyFinder(llvm::ArrayRef<std::string> shelves, const FolderIndex& disk) {
    for (const std::string& shelf : shelves)
      for (const std::string& folder : disk.subfolders(shelf))
        if (hasDescriptor(folder, disk))
          candidates_.push_back({folder, descriptorIfSound(folder)});
  }

  /// So that it is not loaded as a base too.
  void markLoaded(const Descriptor& mod) { loaded_.push_back(mod.identity); }

  /// Each comes after those that it needs itself.
  void addNeededBy(const Descriptor& mod, std::vector<std::string>& bases) {
    for (const Descriptor::Identity& needed : mod.dependencies) {
      const auto found =
          llvm::find_if(candidates_, [&](auto& other) { return needed.matches(other.descriptor.identity); });
      if (found == candidates_.end() ||
          llvm::any_of(loaded_, [&](auto& other) { return needed.matches(other); }))
        continue;
      markLoaded(found->descriptor);
      addNeededBy(found->descriptor, bases);
      bases.push_back(found->folder);
    }
  }

private:
  struct Candidate {
    std::string folder;
    Descriptor descriptor;
  };
  std::vector<Candidate> candidates_;
  std::vector<Descriptor::Identity> loaded_;
};

} // namespace

void addInstalled(const std::string& root, const BuiltInGame& game, const FolderIndex& disk,
                  ProjectOptions& options) {
  const std::optional<SteamGame> installed = findSteamGame(game.steamId);
  std::vector<std::string> folders = userFoldersOf(game, installed);
  // The copy beside the mod is likeliest to be the one that its author works with.
  std::vector<std::string> shelves{llvm::sys::path::parent_path(root).str()};
  for (const std::string& folder : folders)
    shelves.push_back(joinPath(folder, "mod"));
  if (installed) {
    shelves.push_back(installed->workshop);
    folders.push_back(installed->folder);
    const std::string content = contentFolderOf(installed->folder, disk);
    if (!fs::equivalent(content, root) && llvm::is_contained(gamesShownBy(content, disk), &game))
      options.bases.push_back(installed->folder);
  }
  if (options.scriptDocs.empty())
    options.scriptDocs = newestLogs(folders, game.log, disk);

  const Descriptor mod = descriptorIfSound(root);
  if (mod.dependencies.empty())
    return;
  DependencyFinder finder(shelves, disk);
  finder.markLoaded(mod);
  for (const std::string& other : options.mods)
    finder.markLoaded(descriptorIfSound(absolutePath(other)));
  finder.addNeededBy(mod, options.bases);
}

} // namespace bsm
