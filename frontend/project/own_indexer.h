#pragma once

#include "frontend/project/definitions.h"

namespace bsm {

/// Finds the definitions of a game built on bsm. A package defines a name once, and a later one replaces it.
class OwnIndexer final : public Indexer {
public:
  OwnIndexer(const Project& project, const FileStore& store) : project_(project), store_(store) {}

  uint64_t revisionOf(const ProjectFile& file) const override { return store_[file.id].revision; }
  FileDeclarations index(const ProjectFile& file) const override;
  void settle(Definition& definition) override;

  Diagnostics duplicates;
  std::vector<LoadFindings::Conflict> conflicts;

private:
  const Project& project_;
  const FileStore& store_;
};

} // namespace bsm
