#pragma once

#include "cli/lsp/protocol.h"
#include "frontend/ide/answers.h"

namespace bsm::lsp {

/// The protocol's MarkupContent. Whatever the paragraphs hold is shown as it is, and becomes no link or HTML.
Json markupOf(const std::vector<ide::Paragraph>& paragraphs, bool asMarkdown);

} // namespace bsm::lsp
