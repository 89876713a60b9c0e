#pragma once

#include "frontend/syntax/directives.h"
#include "frontend/syntax/tree.h"
#include "support/diagnostic.h"

namespace bsm {

struct ParseResult {
  /// Mistakes are mended or marked in it, so that checking can go on.
  SyntaxTree tree;
  Directives directives;
  Diagnostics diagnostics;
};

/// A zero must follow `text`, which must outlive the tree.
ParseResult parse(FileId file, std::string_view text);

} // namespace bsm
