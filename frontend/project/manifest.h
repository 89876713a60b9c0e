#pragma once

#include "frontend/project/project.h"

namespace bsm {

inline constexpr std::string_view kGameManifest = "project.bsm";
inline constexpr std::string_view kModManifest = "mod.bsm";

/// Whether the folder is the root of a game built on bsm, or of a mod for one.
bool hasManifest(const std::string& folder, const FileStore& store = {});

/// Adds the game at `root`, the mods that it lists, and then `moreMods`. A mod is loaded once, however often
/// it is named. Throws Failure.
void readManifests(const std::string& root, std::span<const std::string> moreMods, FileStore& store,
                   Project& project);

/// The folder that the `game` of the mod at `root` names, or nothing if it has none. Throws Failure.
std::optional<std::string> gameOfMod(const std::string& root, FileStore& store);

} // namespace bsm
