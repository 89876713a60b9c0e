#include "frontend/ide/mod/spellings.h"

#include "frontend/games/knowledge/name.h"
#include "frontend/ide/cursor.h"

namespace bsm::ide {
namespace {

using Stands = Spelling::Stands;

/// Games mark an icon with this, and its bytes count as letters.
constexpr llvm::StringRef kIconMark = "£";

/// `part` with the bytes round it in `whole` that `belongs` accepts.
llvm::StringRef widened(llvm::StringRef part, llvm::StringRef whole, llvm::function_ref<bool(char)> belongs) {
  size_t begin = part.begin() - whole.begin();
  size_t end = begin + part.size();
  while (begin > 0 && belongs(whole[begin - 1]) && !whole.take_front(begin).ends_with(kIconMark))
    --begin;
  while (end < whole.size() && belongs(whole[end]) && !whole.substr(end).starts_with(kIconMark))
    ++end;
  return whole.slice(begin, end);
}

std::optional<Stands> standingOf(const ProjectFile& file, llvm::StringRef before, llvm::StringRef after,
                                 bool inKey) {
  const bool isText = file.content == Content::Text;
  const bool isGui = file.path().ends_with_insensitive(".gui");
  const bool inBrackets = before.rfind('[') + 1 > before.rfind(']') + 1;
  if (before.ends_with("@") && !after.starts_with("!") &&
      (before.size() == 1 || !games::isNameLetter(before.end()[-2])))
    return Stands::AsConstant;
  if (before.count('$') % 2 == 1 && before.rfind('$') + 1 > before.rfind('|') + 1)
    return (isText || isGui) && before.ends_with("$") ? std::optional(Stands::AsText) : std::nullopt;
  if (inBrackets)
    return before.contains("@[") || before.contains("@\\[") ? Stands::AsConstant : Stands::InCode;
  if (before.ends_with("@") || before.ends_with(kIconMark) || (isText && before.ends_with(":")))
    return Stands::InCode;
  if (isText)
    return inKey ? std::optional(Stands::InKey) : std::nullopt;
  const auto holds = [&](llvm::StringRef bytes) {
    return before.find_first_of(bytes) != llvm::StringRef::npos ||
           after.find_first_of(bytes) != llvm::StringRef::npos;
  };
  if (holds("=(") && !isGui)
    return Stands::InCode;
  if (holds(" /\\") || (isGui && inKey))
    return std::nullopt;
  return isGui ? Stands::InInterface : inKey ? Stands::InKey : Stands::InValue;
}

} // namespace

bool hasWholeWord(llvm::StringRef text, llvm::StringRef word) {
  for (size_t at = text.find(word); at != llvm::StringRef::npos; at = text.find(word, at + 1))
    if ((at == 0 || !games::isNameLetter(text[at - 1])) &&
        (at + word.size() == text.size() || !games::isNameLetter(text[at + word.size()])))
      return true;
  return false;
}

std::optional<Spelling> spellingAt(const ProjectFile& file, const SyntaxTree& tree, SourceRange range) {
  const std::optional<SourceRange> word = wordAt(tree, range.begin);
  if (!word || !word->contains(range))
    return std::nullopt;
  const SyntaxNode& node = nodeAt(tree, range.begin);
  const llvm::StringRef text = tree.text;
  const llvm::StringRef whole = text.slice(word->begin, word->end);
  const llvm::StringRef identifier = widened(text.slice(range.begin, range.end), whole, games::isNameLetter);
  const llvm::StringRef before = whole.take_front(identifier.begin() - whole.begin());
  const std::optional<Stands> stands =
      standingOf(file, before, whole.substr(before.size() + identifier.size()),
                 range.begin < node.keyEnd && !node.isBare());
  if (!stands)
    return std::nullopt;
  const auto isDotted = [](char c) { return games::isNameLetter(c) || c == '.' || c == '-'; };
  const llvm::StringRef prefix =
      before.ends_with(":") ? widened(before.take_back(), before, games::isNameLetter) : "";
  return Spelling{range, *stands, identifier, widened(identifier, whole, isDotted).trim(".-"), prefix, &node};
}

void forEachSpelling(const ProjectFile& file, const SyntaxTree& tree, llvm::StringRef word,
                     llvm::function_ref<void(const Spelling&)> visit, bool inAnyCase) {
  const llvm::StringRef text = tree.text;
  const auto next = [&](size_t from) {
    return inAnyCase ? text.find_insensitive(word, from) : text.find(word, from);
  };
  for (size_t at = next(0); at != llvm::StringRef::npos; at = next(at + word.size()))
    if (const std::optional<Spelling> spelling =
            spellingAt(file, tree, tree.rangeOf(text.substr(at, word.size()))))
      visit(*spelling);
}

} // namespace bsm::ide
