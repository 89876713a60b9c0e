#include "frontend/project/steam.h"

#include "frontend/source/load.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/platform.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Process.h>

#include <tuple>

namespace bsm {
namespace {

constexpr std::tuple<RegistryHive, const char*, const char*> kSteamKeys[] = {
    {RegistryHive::User, R"(Software\Valve\Steam)", "SteamPath"},
    {RegistryHive::Machine, R"(Software\WOW6432Node\Valve\Steam)", "InstallPath"},
};

constexpr std::pair<const char*, const char*> kSteamFolders[] = {
    {"ProgramFiles(x86)", "Steam"},
    {"ProgramFiles", "Steam"},
    {"HOME", "Library/Application Support/Steam"},
    {"HOME", ".steam/steam"},
    {"XDG_DATA_HOME", "Steam"},
    {"HOME", ".local/share/Steam"},
    {"HOME", ".var/app/com.valvesoftware.Steam/.local/share/Steam"},
    {"HOME", "snap/steam/common/.local/share/Steam"},
};

/// Steam's files are `"key" "value"` pairs in nested braces, which read as a script's bare strings.
std::vector<std::string> valuesIn(const std::string& path, llvm::StringRef key) try {
  std::vector<std::string> values;
  const LoadedFile file = loadFile({}, path);
  const std::vector<SyntaxNode>& nodes = file.tree.nodes;
  for (size_t at = 1; at + 1 < nodes.size();) {
    const bool isPair = nodes[at].isScalar() && nodes[at + 1].isScalar();
    if (isPair && key.equals_insensitive(file.tree.value(nodes[at])))
      values.push_back(unescape(file.tree.value(nodes[at + 1])));
    at += isPair ? 2 : 1;
  }
  return values;
} catch (const Failure&) {
  return {};
}

std::vector<std::string> steamFolders() {
  std::vector<std::string> folders;
  for (const auto& [hive, key, name] : kSteamKeys)
    if (const std::optional<std::string> folder = registryText(hive, key, name))
      folders.push_back(spelledAsOnDisk(absolutePath(*folder)));
  for (const auto& [variable, path] : kSteamFolders)
    if (std::optional<std::string> folder = beneathVariable(variable, path))
      folders.push_back(std::move(*folder));
  return folders;
}

} // namespace

std::optional<std::string> beneathVariable(const char* variable, std::string_view path) {
  const std::optional<std::string> folder = llvm::sys::Process::GetEnv(variable);
  return folder && !folder->empty() ? std::optional(absolutePath(joinPath(*folder, path))) : std::nullopt;
}

std::optional<SteamGame> findSteamGame(const std::string& appId) {
  for (const std::string& steam : steamFolders()) {
    std::vector<std::string> libraries = valuesIn(steam + "/steamapps/libraryfolders.vdf", "path");
    libraries.push_back(steam);
    for (const std::string& library : libraries) {
      const std::string apps = joinPath(resolvePath(steam, library), "steamapps");
      for (const std::string& name : valuesIn(formatted("{}/appmanifest_{}.acf", apps, appId), "installdir"))
        if (std::string folder = formatted("{}/common/{}", apps, name); llvm::sys::fs::is_directory(folder))
          return SteamGame{std::move(folder), formatted("{}/workshop/content/{}", apps, appId),
                           formatted("{}/compatdata/{}/pfx/drive_c/users/steamuser/Documents", apps, appId)};
    }
  }
  return std::nullopt;
}

} // namespace bsm
