#pragma once

#include "frontend/games/knowledge/knowledge.h"
#include "frontend/project/project.h"

namespace bsm::games {

/// From the names file, from the cache in `cacheFolder` unless that is empty, or else by learning. Throws
/// Failure if the names file is damaged.
std::unique_ptr<Knowledge> obtainKnowledge(const Project& project, const FileStore& store,
                                           const std::string& cacheFolder);

/// Before the files are loaded: what the cache holds of the game, or null. If it does, the game's files that
/// no check reads are loaded as empty, and added to `skipped`.
std::unique_ptr<Knowledge> recallAndSkipFiles(const Project& project, FileStore& store,
                                              const std::string& cacheFolder, std::vector<FileId>& skipped);

} // namespace bsm::games
