#pragma once

#include "frontend/games/knowledge/knowledge.h"
#include "frontend/project/project.h"

namespace bsm::games {

/// Learns from the game's files or, if no game is loaded, from the mods'. It goes by the files as they are
/// saved, so that typing in an editor changes nothing that is known.
std::unique_ptr<Knowledge> learn(const Project& project, const FileStore& store);

/// Whether the file holds statements or definitions that can be resolved where they stand.
bool isResolved(const ProjectFile& file);

} // namespace bsm::games
