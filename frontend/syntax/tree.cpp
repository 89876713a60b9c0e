#include "frontend/syntax/tree.h"

#include <llvm/Support/Compiler.h>

namespace bsm {

void SyntaxTree::prefetch(const SyntaxNode& node) const {
  constexpr size_t kCacheLine = 64;
  for (size_t at = 0; at < node.size; at += kCacheLine / sizeof(SyntaxNode))
    LLVM_PREFETCH(&node + at, 0, 3);
  for (size_t at = node.keyBegin; at < node.valueEnd; at += kCacheLine)
    LLVM_PREFETCH(text.data() + at, 0, 3);
}

std::string unescape(std::string_view contents) {
  std::string text;
  for (size_t at = 0; at < contents.size(); ++at) {
    const std::string_view pair = contents.substr(at, 2);
    if (pair == R"(\")" || pair == R"(\\)" || pair == "\r\n")
      ++at;
    text += contents[at];
  }
  return text;
}

} // namespace bsm
