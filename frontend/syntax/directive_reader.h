#pragma once

#include "frontend/syntax/directives.h"
#include "frontend/syntax/lexer.h"
#include "frontend/syntax/tree.h"
#include "support/diagnostic.h"

#include <span>

namespace bsm {

/// Reads a file's `# bsm:` comments, and finds what each covers.
Directives readDirectives(const SyntaxTree& tree, std::span<const Token> comments, Diagnostics& diagnostics);

} // namespace bsm
