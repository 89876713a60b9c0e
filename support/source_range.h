#pragma once

#include "support/id.h"

namespace bsm {

using FileId = Id<struct FileTag>;

/// Bytes [begin, end) of a file. Lines and columns are worked out only for display.
struct SourceRange {
  FileId file;
  uint32_t begin = 0;
  uint32_t end = 0;

  bool contains(SourceRange inner) const {
    return file == inner.file && begin <= inner.begin && inner.end <= end;
  }
  friend auto operator<=>(SourceRange, SourceRange) = default;
};

} // namespace bsm
