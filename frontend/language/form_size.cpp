#include "frontend/language/form_size.h"

#include "frontend/read/word_limits.h"

#include <algorithm>
#include <span>

namespace bsm {
namespace {

/// The most bytes that a constant can put in a word's place.
size_t constantBytes(llvm::StringRef word, const Constants& constants, uint32_t offset) {
  if (!word.contains('@') || word.starts_with("@["))
    return 0;
  // Arguments choose the constant.
  if (word.contains('$'))
    return kMaxSubstitutedBytes;
  if (!word.consume_front("@"))
    return 0;
  const Constants::Result value = constants.lookUp(word, offset);
  const auto* text = std::get_if<std::string>(&value);
  return text ? text->size() : 0;
}

} // namespace

FormSize::FormSize(const CheckContext& context, DefinitionId definition) {
  const Declaration& declaration = context.definitions[definition].declaration();
  const ParsedFile& file = context.store[declaration.file];
  const SyntaxTree& tree = file.tree;
  entries_ = declaration.node->size - 1;
  for (const SyntaxNode& node : std::span(declaration.node, declaration.node->size)) {
    for (const std::string_view word : {tree.key(node), node.isScalar() ? tree.value(node) : ""}) {
      bytes_ += word.size() + constantBytes(word, file.constants, node.valueEnd);
      parameters_ += std::ranges::count(word, '$') / 2;
    }
  }
}

uint64_t FormSize::entries(llvm::ArrayRef<Argument> arguments) const {
  constexpr uint64_t kBytesOfAnEntry = 64;
  uint64_t longest = 0;
  for (const Argument& argument : arguments)
    longest = std::max<uint64_t>(longest, argument.value.starts_with('@') ? kMaxSubstitutedBytes
                                                                          : argument.value.size());
  return std::max(entries_, (bytes_ + parameters_ * longest) / kBytesOfAnEntry);
}

} // namespace bsm
