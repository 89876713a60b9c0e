#include "frontend/language/form_size.h"

#include <algorithm>
#include <span>

namespace bsm {

FormSize::FormSize(const CheckContext& context, DefinitionId definition) {
  const Declaration& declaration = context.definitions[definition].declaration();
  const SyntaxTree& tree = context.store[declaration.file].tree;
  entries_ = declaration.node->size - 1;
  for (const SyntaxNode& node : std::span(declaration.node, declaration.node->size)) {
    for (const std::string_view word : {tree.key(node), node.isScalar() ? tree.value(node) : ""}) {
      bytes_ += word.size();
      parameters_ += std::ranges::count(word, '$') / 2;
    }
  }
}

uint64_t FormSize::entries(llvm::ArrayRef<Argument> arguments) const {
  constexpr uint64_t kBytesOfAnEntry = 64;
  uint64_t longest = 0;
  for (const Argument& argument : arguments)
    longest = std::max<uint64_t>(longest, argument.value.size());
  return std::max(entries_, (bytes_ + parameters_ * longest) / kBytesOfAnEntry);
}

} // namespace bsm
