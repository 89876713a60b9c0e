#pragma once

#include <optional>
#include <string>
#include <vector>

namespace bsm {

/// Where Steam has put a game.
struct SteamGame {
  std::string folder;
  /// Holds a folder for each subscribed mod.
  std::string workshop;
  /// What the game takes for Documents when Proton runs it.
  std::string protonDocuments;
};

/// `path` beneath the folder that an environment variable names; nothing if it is not set.
std::optional<std::string> beneathVariable(const char* variable, std::string_view path);

/// Searches each library of the user's Steam.
std::optional<SteamGame> findSteamGame(const std::string& appId);

} // namespace bsm
