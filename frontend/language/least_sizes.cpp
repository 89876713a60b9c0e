#include "frontend/language/least_sizes.h"

#include <llvm/Support/MathExtras.h>

namespace bsm {

uint32_t LeastSizes::of(DefinitionId id, unsigned depth) {
  // Of blocks and calls together. A chain this deep is an error of its own, and must not use up the stack.
  if (constexpr unsigned kDeepest = 70'000; depth > kDeepest)
    return 1;
  if (sizes_[id])
    return *sizes_[id];
  // A rule that reaches itself finds this.
  sizes_[id] = 0;
  const Declaration& declaration = context_.definitions[id].declaration();
  const uint32_t calls = ofCalls(context_.store[declaration.file].tree, *declaration.node, depth);
  return sizes_[id].emplace(std::max(calls, 1U));
}

uint32_t LeastSizes::ofCalls(const SyntaxTree& tree, const SyntaxNode& block, unsigned depth) {
  uint32_t size = 0;
  for (const SyntaxNode& entry : block.children()) {
    const SoughtName name(tree.key(entry));
    DefinitionId callee;
    for (const Content content : {Content::Effect, Content::Condition, Content::Formula})
      callee = callee ? callee : context_.definitions.find(name, content, tree.file);
    if (callee || entry.isBlock())
      size = llvm::SaturatingAdd(size, callee ? of(callee, depth + 1) : ofCalls(tree, entry, depth + 1));
  }
  return size;
}

} // namespace bsm
