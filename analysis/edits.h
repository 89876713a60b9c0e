#pragma once

// Edits that keep a file's comments, indentation, encoding and line ends.

#include "frontend/source/sources.h"
#include "support/diagnostic.h"

#include <map>
#include <span>

namespace bsm {

/// Takes a statement out, and its lines too if nothing else is on them.
TextEdit removal(const Sources& sources, SourceRange statement);

/// Puts a new statement before `target`, on a line of its own if `target` starts its line.
TextEdit insertBefore(const Sources& sources, SourceRange target, std::string_view statement);

/// Moves statements, with their comments, to stand in order before `target`, which is before all of them.
std::vector<TextEdit> moveBefore(const Sources& sources, SourceRange target,
                                 std::span<const SourceRange> statements);

/// The new text of each file that the diagnostics' fixes change. A fix that touches an earlier one is left
/// out.
struct FixedFiles {
  std::map<FileId, std::string> texts;
  size_t fixes = 0;
};
FixedFiles applyFixes(const Sources& sources, const Diagnostics& diagnostics);

} // namespace bsm
