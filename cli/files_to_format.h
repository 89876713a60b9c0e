#pragma once

#include "frontend/source/load.h"

#include <map>
#include <span>

namespace bsm {

/// How sure it is that a file is a script. Credits, notes and other programs' settings are .txt files too,
/// and most of them parse.
enum class Evidence : uint8_t {
  /// It is a .bsm file, or was asked for by name.
  Certain,
  /// A .txt in a folder that a game loads.
  Place,
  /// A .txt outside any game or mod.
  None,
};

/// The files at and beneath `paths`, less those that are excluded, links, or in no folder of scripts. One
/// that is named is taken as it is, unless `siftNamed`. Throws Failure, as for a lint.bsm with a mistake.
std::map<std::string, Evidence> filesToFormat(std::span<const std::string> paths, bool siftNamed);

bool looksLikeScript(const LoadedFile& file, Evidence evidence);

} // namespace bsm
