#include "frontend/games/knowledge/pattern.h"

namespace bsm::games {
namespace {

void addPatternsOf(llvm::StringRef written, Name owner, std::vector<Pattern>& patterns) {
  constexpr size_t kLeastLetters = 4;
  std::string text;
  const auto finish = [&] {
    if (llvm::is_contained(text, '*') && text.size() - llvm::count(text, '*') >= kLeastLetters)
      patterns.push_back({text, owner});
    text.clear();
  };
  for (size_t at = 0; at < written.size(); ++at) {
    const char letter = written[at];
    if (letter == '$' || letter == '[') {
      at = std::min(written.find(letter == '$' ? '$' : ']', at + 1), written.size());
      text += '*';
    } else if (isNameLetter(letter)) {
      text += llvm::toLower(letter);
    } else {
      finish();
    }
  }
  finish();
}

} // namespace

bool Pattern::matches(llvm::StringRef word) const {
  auto [front, rest] = llvm::StringRef(text).split('*');
  if (!word.consume_front_insensitive(front))
    return false;
  for (; rest.contains('*'); rest = rest.split('*').second) {
    const llvm::StringRef middle = rest.split('*').first;
    const size_t at = word.find_insensitive(middle);
    if (at == llvm::StringRef::npos)
      return false;
    word = word.drop_front(at + middle.size());
  }
  return word.ends_with_insensitive(rest);
}

void addPatterns(const SyntaxTree& tree, std::vector<Pattern>& patterns) {
  const auto hasHole = [](llvm::StringRef text) { return text.contains('$') || text.contains('['); };
  for (const SyntaxNode& top : tree.root().children()) {
    if (!hasHole(tree.value(top)))
      continue;
    for (const SyntaxNode& node : std::span(&top, top.size))
      for (const llvm::StringRef text : {tree.key(node), node.isScalar() ? tree.value(node) : ""})
        if (hasHole(text))
          addPatternsOf(text, text.contains('$') ? Name(tree.key(top)) : Name(), patterns);
  }
  std::ranges::sort(patterns);
  patterns.erase(llvm::unique(patterns), patterns.end());
}

} // namespace bsm::games
