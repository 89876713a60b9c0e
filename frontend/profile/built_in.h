#pragma once

#include "frontend/profile/file_rules.h"
#include "frontend/read/folder_index.h"

#include <span>

namespace bsm {

/// A profile that is part of the program, with what shows that a folder is its game's.
struct BuiltInGame {
  std::string name;
  std::string_view profile;
  std::vector<std::string> ids;
  std::vector<std::string> ownFolders;
  /// Also the name of the game's folder among the user's documents.
  std::string title;
  std::string steamId;
  /// A log that `script_docs` writes, from that folder or from the installation.
  std::string log;
  FileRules files;
  /// The folders whose definitions the profile gives a meaning.
  PathSet meaningful;
};

std::span<const BuiltInGame> builtInGames();

/// For messages: `ck3, eu5, ...`.
std::string builtInGameNames();

/// Throws Failure.
const BuiltInGame& findBuiltInGame(llvm::StringRef name);

/// The games that have a folder in `root` which no other game has.
std::vector<const BuiltInGame*> gamesShownBy(const std::string& root, const FolderIndex& disk);

} // namespace bsm
