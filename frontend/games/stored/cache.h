#pragma once

#include "frontend/games/knowledge/knowledge.h"
#include "frontend/project/project.h"

namespace bsm::games {

/// Gives what learn() would for a project with a game: from a file in `folder` if that was learnt from the
/// same text by the same program, and otherwise by learning and writing that file. A cache that cannot be
/// read or written only costs time.
std::unique_ptr<Knowledge> learnThroughCache(const Project& project, const FileStore& store,
                                             const std::string& folder);

} // namespace bsm::games
