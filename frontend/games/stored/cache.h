#pragma once

#include "frontend/games/knowledge/knowledge.h"
#include "frontend/project/project.h"

namespace bsm::games {

/// What was learnt from a project's game, in a file of the user's cache folder. A cache that cannot be read
/// or written only costs time.
class GameCache {
public:
  /// The game's files need not be loaded.
  GameCache(const Project& project, const FileStore& store, const std::string& folder);

  /// What learn() would give, and the keys of the game's texts. Null unless the same program has learnt it
  /// from the same text.
  std::unique_ptr<Knowledge> read() const;
  /// Adds the keys of the game's texts first, so its files must be loaded.
  void write(Knowledge& knowledge) const;

private:
  const Project& project_;
  const FileStore& store_;
  std::string folder_;
  std::vector<FileId> files_;
  /// A hash of all that learning goes by; nothing if the cache cannot serve.
  std::optional<uint64_t> lessons_;
};

} // namespace bsm::games
