#include "frontend/project/root.h"

#include "frontend/profile/built_in.h"
#include "frontend/project/file_names.h"
#include "frontend/project/lint_file.h"
#include "frontend/project/manifest.h"
#include "support/failure.h"
#include "support/files.h"

#include <llvm/Support/Path.h>

namespace bsm {
namespace {

using llvm::sys::path::parent_path;

/// Whether an existing game reads this path from a mod's root, so that no mod has its own root there. A
/// folder of scripts as such is too weak a sign: Steam keeps every game in one called `common`.
bool isKnownContent(llvm::StringRef path) {
  return llvm::any_of(builtInGames(), [&](const BuiltInGame& game) {
    const FileRules& files = game.files;
    const auto isRoot = [&](llvm::StringRef root) {
      return !root.empty() && isWithin(path, root.rtrim('/'));
    };
    return llvm::any_of(files.roots, isRoot) || game.meaningful.holds(path) || files.texts.holds(path) ||
           files.interface.holds(path);
  });
}

bool isAnyContent(llvm::StringRef path) {
  return isKnownContent(path) || llvm::any_of(builtInGames(), [&](const BuiltInGame& game) {
           return game.files.scripts.holds(path);
         });
}

class RootFinder {
public:
  RootFinder(const ProjectOptions& options, const FileStore& store)
      : store_(store), gameGiven_(!options.game.empty() || !options.profile.empty()),
        anyModWillDo_(gameGiven_ || !options.fallbackGame.empty()) {}

  /// A manifest or descriptor marks the root. Failing that, folders of content do; they also mark a mod that
  /// is kept inside another project, apart from that one's content.
  std::optional<std::string> find(llvm::StringRef path) const {
    llvm::StringRef byContent;
    for (llvm::StringRef folder = path; !folder.empty(); folder = parent_path(folder)) {
      const llvm::StringRef inner = byContent.substr(folder.size()).ltrim('/');
      if (isMarked(folder.str()))
        return (!byContent.empty() && !isAnyContent(inner) && isWholeMod(byContent) ? byContent : folder)
            .str();
      if (holdsContent(folder.str()) && (byContent.empty() || isKnownContent(inner)))
        byContent = folder;
      if (!gameGiven_ && !showsGame(byContent))
        for (const std::string_view name : {kGameManifest, kModManifest, kLintFile, kModDescriptor})
          refuseMisnamed(folder.str(), name, disk_);
    }
    if (byContent.empty() || !(anyModWillDo_ || showsGame(byContent)))
      return std::nullopt;
    return byContent.str();
  }

private:
  bool isMarked(const std::string& folder) const {
    return (!gameGiven_ && hasManifest(folder, store_)) || store_.exists(joinPath(folder, kLintFile)) ||
           hasDescriptor(folder, disk_);
  }

  bool holdsContent(const std::string& folder) const {
    return llvm::any_of(disk_.entries(folder), [](llvm::StringRef name) {
      return isKnownContent(name) || llvm::any_of(builtInGames(), [&](const BuiltInGame& game) {
               return game.meaningful.reaches(name);
             });
    });
  }

  bool showsGame(llvm::StringRef folder) const {
    return !folder.empty() && !gamesShownBy(folder.str(), disk_).empty();
  }

  bool isWholeMod(llvm::StringRef folder) const {
    return showsGame(folder) ||
           (gameGiven_ && (disk_.find(folder.str(), "common") || disk_.find(folder.str(), "events")));
  }

  const FileStore& store_;
  FolderIndex disk_;
  bool gameGiven_;
  bool anyModWillDo_;
};

} // namespace

std::optional<std::string> findAbove(llvm::StringRef path, llvm::ArrayRef<std::string_view> markers,
                                     const FileStore& store) {
  for (; !path.empty(); path = parent_path(path))
    if (llvm::any_of(markers, [&](std::string_view marker) { return store.exists(joinPath(path, marker)); }))
      return path.str();
  return std::nullopt;
}

std::string findProjectRoot(const ProjectOptions& options, const FileStore& store) {
  const std::string path = absolutePath(options.path);
  if (!store.exists(path))
    throw Failure("{} does not exist", options.path);
  if (std::optional<std::string> mod = modOfLauncherFile(path))
    return std::move(*mod);
  if (std::optional<std::string> root = RootFinder(options, store).find(path))
    return std::move(*root);
  if (!options.game.empty() || !options.profile.empty())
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

} // namespace bsm
