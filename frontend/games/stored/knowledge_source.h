#pragma once

#include "frontend/games/knowledge/knowledge.h"
#include "frontend/project/project.h"

namespace bsm::games {

/// From the project's names file, or else by learning, with a cache unless `cacheFolder` is empty. Throws
/// Failure.
std::unique_ptr<Knowledge> obtainKnowledge(const Project& project, const FileStore& store,
                                           const std::string& cacheFolder);

} // namespace bsm::games
