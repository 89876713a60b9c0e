#pragma once

#include "frontend/syntax/directives.h"
#include "frontend/syntax/tree.h"
#include "support/diagnostic.h"

#include <optional>

namespace bsm {

struct ParseResult {
  /// Mistakes are mended or marked in it, so that checking can go on.
  SyntaxTree tree;
  Directives directives;
  Diagnostics diagnostics;
};

/// Of a file that is UTF-16, or no text. A zero must follow `text`.
std::optional<Diagnostic> encodingError(FileId file, std::string_view text);

/// A zero must follow `text`, which must outlive the tree.
ParseResult parse(FileId file, std::string_view text);

} // namespace bsm
