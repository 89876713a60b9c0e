#pragma once

#include "frontend/read/file_store.h"
#include "frontend/read/folder_index.h"

#include <string>
#include <vector>

namespace bsm {

inline constexpr std::string_view kModDescriptor = "descriptor.mod";
inline constexpr std::string_view kModMetadata = ".metadata/metadata.json";

/// What a mod of an existing game tells the game's launcher. What it does not say is empty.
struct Descriptor {
  /// Older launchers know a mod by its name, and newer ones by its id.
  struct Identity {
    std::string name;
    std::string id;

    bool matches(const Identity& other) const {
      return (!id.empty() && id == other.id) || (!name.empty() && name == other.name);
    }
  };

  /// Those of the two files that the mod has, and the launcher's own if it was given.
  std::vector<FileId> files;
  Identity identity;
  std::string gameId;
  /// The patch that it was made for, such as `1.12.*`.
  std::string gameVersion;
  /// As foldedPath() spells them.
  std::vector<std::string> replacedFolders;
  std::vector<Identity> dependencies;
  /// Why the metadata cannot be read.
  std::optional<Diagnostic> damage;
};

bool hasDescriptor(const std::string& folder, const FolderIndex& disk = {});

/// The mod's folder, if `path` is the .mod file that the launcher keeps beside it. Throws Failure.
std::optional<std::string> modOfLauncherFile(const std::string& path);

/// Throws Failure.
Descriptor readDescriptor(const std::string& root, FileStore& store, const std::string& launcherFile = {});

} // namespace bsm
