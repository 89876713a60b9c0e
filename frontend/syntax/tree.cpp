#include "frontend/syntax/tree.h"

#include "support/prefetch.h"

namespace bsm {

void SyntaxTree::prefetch(const SyntaxNode& node) const {
  prefetchBytes(&node, node.size * sizeof(SyntaxNode));
  prefetchBytes(text.data() + node.keyBegin, node.valueEnd - node.keyBegin);
}

std::string unescape(std::string_view contents) {
  std::string text;
  for (size_t at = 0; at < contents.size(); ++at) {
    const std::string_view pair = contents.substr(at, 2);
    if (pair == R"(\")" || pair == R"(\\)" || pair == "\r\n")
      ++at;
    text += contents[at] == '\r' ? '\n' : contents[at];
  }
  return text;
}

} // namespace bsm
