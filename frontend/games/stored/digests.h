#pragma once

// The hashes by which a names file tells what a patch has changed. They are part of its format.

#include "frontend/games/mod.h"
#include "frontend/project/names_file.h"

namespace bsm::games {

/// Comments, layout and a byte-order mark make no difference. It is never 0.
uint32_t digestOfText(llvm::StringRef text);

/// Of its body, also where a names file has only its outline.
uint32_t digestOf(const Declaration& declaration, const Mod& mod);

/// The same for all the definitions of one name and kind. A kind is a folder, unless the profile names it.
uint64_t keyOfDefinition(const ProjectFile& file, llvm::StringRef name);

/// The game's files as they would stand with no mod, by their paths in lower case.
std::map<std::string, const ProjectFile*> filesOfGame(const Project& project);

/// Of the definitions at the top of those files.
Digests digestDefinitions(const Mod& mod);

/// Nothing if the game has no file at this path. Throws Failure.
std::optional<uint32_t> digestOfGamesFile(llvm::StringRef path, const Project& project);

/// Of all that is in the game's folders, whether it is loaded or not. Throws Failure.
Digests digestFiles(const Project& project);

} // namespace bsm::games
