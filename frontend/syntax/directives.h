#pragma once

#include "support/source_range.h"

#include <optional>
#include <string>

namespace bsm {

/// What a file's `# bsm:` comments say. Each covers its own line or, when it stands alone, the next entry.
struct Directives {
  /// `# bsm: allow(rule)`.
  struct Allow {
    std::string rule;
    SourceRange covers;
    /// The rule's name in the comment.
    SourceRange range;
  };
  /// `# bsm: runs(once)` or `# bsm: runs(every = 30, rows = 5)`, for the entry that starts at `entryBegin`.
  struct Runs {
    uint32_t entryBegin = 0;
    bool once = false;
    std::optional<double> every;
    std::optional<double> rows;
  };
  std::vector<Allow> allows;
  std::vector<Runs> runs;
};

} // namespace bsm
