#pragma once

#include "frontend/games/mod.h"

namespace bsm::games {

/// A block of script that the game runs at times which the profile does not give.
struct LooseBlock {
  /// For an inline script, not the file that it was found in.
  const ParsedFile* file = nullptr;
  const SyntaxNode* node = nullptr;
  std::vector<Argument> arguments;
  Role role = Role::Effect;
  /// The definition that it stands in.
  std::string name;
  SourceRange nameRange;
  uint32_t end = 0;
};

/// Whether a file can hold any.
bool mayHoldLooseBlocks(const Profile& profile, const ProjectFile& file);

/// Those that hold a scan, a call or a fire. Adds each name that it searches the definitions for to
/// `lookups`.
std::vector<LooseBlock> findLooseBlocks(const Mod& mod, const ProjectFile& file, NameFilter<64>& lookups);

} // namespace bsm::games
