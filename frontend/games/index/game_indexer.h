#pragma once

#include "frontend/games/resolve/expander.h"
#include "frontend/project/definitions.h"

namespace bsm::games {

/// Finds the definitions of an existing game, those that inline scripts make too, by its profile's words.
class GameIndexer final : public Indexer {
public:
  GameIndexer(const Project& project, const FileStore& store);

  uint64_t revisionOf(const ProjectFile& file) const override;
  FileDeclarations index(const ProjectFile& file) const override;
  void settle(Definition& definition) override;

private:
  const Profile& profile_;
  const FileStore& store_;
  SharedText shared_;
  /// Of the latest inline script.
  uint64_t sharedRevision_ = 0;
};

} // namespace bsm::games
