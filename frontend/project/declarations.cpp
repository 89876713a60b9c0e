#include "frontend/project/declarations.h"

namespace bsm {

std::vector<Argument> Declaration::argumentsWith(const std::vector<Argument>& given) const {
  if (!arguments)
    return given;
  std::vector<Argument> all;
  std::ranges::set_union(*arguments, given, std::back_inserter(all), {}, &Argument::name, &Argument::name);
  return all;
}

const SyntaxNode* findEntry(const SyntaxTree& tree, const SyntaxNode& block, llvm::StringRef key) {
  for (const SyntaxNode& node : block.children())
    if (key.equals_insensitive(tree.key(node)))
      return &node;
  return nullptr;
}

} // namespace bsm
