#pragma once

#include "frontend/source/sources.h"
#include "support/diagnostic.h"

#include <span>

namespace bsm {

/// Each of `paths` that is a file, and the script files beneath each that is a folder: absolute, each once.
/// Throws Failure.
std::vector<std::string> scriptFilesIn(std::span<const std::string> paths);

struct SyntaxReport {
  /// Holds the text only of the files that have diagnostics.
  Sources sources;
  Diagnostics diagnostics;
};

/// Parses scriptFilesIn(paths), with no project. Throws Failure.
SyntaxReport checkSyntax(std::span<const std::string> paths);

} // namespace bsm
