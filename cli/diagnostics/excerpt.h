#pragma once

#include "frontend/source/sources.h"

namespace bsm {

/// The line that a range starts on, as printable text without tabs. A long line is cut round the range.
struct Excerpt {
  std::string before;
  std::string marked;
  std::string after;
};

Excerpt excerptOf(const Sources& sources, SourceRange range);

} // namespace bsm
