#pragma once

#include "frontend/profile/profile.h"
#include "frontend/read/file_store.h"

namespace bsm {

/// What shows that a mod is for a profile's game.
struct GameSigns {
  std::vector<std::string> ids;
  std::vector<std::string> folders;
};

GameSigns readGameSigns(const ParsedFile& file);

/// What is at fault is reported as a `manifest` error and left out.
std::unique_ptr<Profile> readProfile(const ParsedFile& file, Diagnostics& diagnostics);

} // namespace bsm
