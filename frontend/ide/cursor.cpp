#include "frontend/ide/cursor.h"

#include "frontend/syntax/lexer.h"

#include <llvm/ADT/StringExtras.h>

namespace bsm::ide {

std::optional<Cursor> cursorAt(const SyntaxTree& tree, uint32_t offset) {
  Cursor cursor{offset, offset};
  Lexer lexer(tree.text);
  for (Token token = lexer.next(); token.kind != TokenKind::End && token.begin <= offset;
       token = lexer.next()) {
    if (token.kind == TokenKind::Word && offset <= token.end)
      return Cursor{token.begin, offset, true, cursor.followsOperator};
    if (token.begin == offset)
      break;
    if (offset < token.end || (offset == token.end &&
                               (token.kind == TokenKind::Comment || token.kind == TokenKind::UnclosedString)))
      return std::nullopt;
    if (token.kind != TokenKind::Comment)
      cursor.followsOperator = token.kind == TokenKind::Operator;
  }
  return cursor;
}

std::optional<Cursor> cursorInTexts(const SyntaxTree& tree, uint32_t offset) {
  const SyntaxNode& text = nodeAt(tree, offset);
  if (!text.isScalar() || offset <= text.valueBegin || offset > text.valueEnd)
    return std::nullopt;
  const llvm::StringRef before = llvm::StringRef(tree.text).slice(text.valueBegin, offset);
  const llvm::StringRef typed = before.rsplit('$').second;
  if (before.count('$') % 2 == 0 || typed.find_first_of(" |\"") != llvm::StringRef::npos)
    return std::nullopt;
  return Cursor{static_cast<uint32_t>(offset - typed.size()), offset, !typed.empty()};
}

const SyntaxNode& blockRound(const SyntaxTree& tree, uint32_t offset) {
  const SyntaxNode* block = &tree.root();
  for (bool deeper = true; deeper;) {
    const auto inner = llvm::find_if(block->children(), [&](const SyntaxNode& node) {
      return node.isBlock() && node.valueBegin < offset &&
             (offset < node.valueEnd || (offset == node.valueEnd && tree.text[offset - 1] != '}'));
    });
    deeper = inner != block->children().end();
    block = deeper ? &*inner : block;
  }
  return *block;
}

const SyntaxNode& nodeAt(const SyntaxTree& tree, uint32_t offset) {
  // The root of a localisation file has its header for a key.
  return *std::prev(
      std::ranges::upper_bound(tree.nodes.begin() + 1, tree.nodes.end(), offset, {}, &SyntaxNode::keyBegin));
}

std::optional<SourceRange> wordAt(const SyntaxTree& tree, uint32_t offset) {
  const SyntaxNode& node = nodeAt(tree, offset);
  if (&node == &tree.root())
    return std::nullopt;
  if (!node.isBare() && offset <= node.keyEnd)
    return tree.keyRange(node);
  if (node.isScalar() && node.valueBegin <= offset && offset <= node.valueEnd)
    return tree.valueRange(node);
  return std::nullopt;
}

std::span<const Occurrence> within(std::span<const Occurrence> sorted, uint32_t begin, uint32_t end) {
  const auto from = [&](uint32_t offset) {
    return std::ranges::lower_bound(sorted, offset, {}, [](const Occurrence& o) { return o.range.begin; });
  };
  return {from(begin), from(end)};
}

void addConstants(const SyntaxTree& tree, const std::string& path, std::vector<Occurrence>& found) {
  const auto add = [&](llvm::StringRef name, bool declares) {
    found.push_back({tree.rangeOf(name), {Symbol::Kind::Constant, name.str(), path}, declares});
  };
  const auto addIn = [&](llvm::StringRef word, SyntaxKind kind, bool declares) {
    if (kind != SyntaxKind::Word || !word.consume_front("@") || word.empty())
      return;
    if (!word.contains('['))
      return add(word, declares);
    llvm::SmallVector<llvm::StringRef> operands;
    llvm::SplitString(word, operands, "\\[]()+-*/% \t\r\n");
    for (const llvm::StringRef operand : operands)
      if (!llvm::isDigit(operand.front()) && !operand.contains('$'))
        add(operand, false);
  };
  for (const SyntaxNode& node : tree.nodes) {
    addIn(tree.key(node), node.keyKind, node.definesConstant);
    addIn(tree.value(node), node.kind, false);
  }
}

std::string commentOn(const SourceFile& source, SourceRange name) {
  const LineMap& lines = source.lines();
  const uint32_t own = lines.lineOf(name.begin);
  llvm::SmallVector<llvm::StringRef> comment;
  const auto add = [&](llvm::StringRef text) {
    if (text = text.ltrim("#").trim(); !text.starts_with_insensitive("bsm:"))
      comment.push_back(text);
  };
  if (llvm::StringRef(
          source.text({name.file, lines.lineStart(own), std::max(name.begin, lines.lineStart(own))}))
          .ltrim(" \t@")
          .empty())
    for (uint32_t line = own - 1; line > 0 && llvm::StringRef(lines.lineText(line)).ltrim().starts_with("#");
         --line)
      add(llvm::StringRef(lines.lineText(line)).ltrim());
  if (const auto [code, beside] = llvm::StringRef(lines.lineText(own)).split('#');
      comment.empty() && !code.contains('"'))
    add(beside);
  return llvm::join(llvm::reverse(comment), "\n");
}

bool resembles(llvm::StringRef name, llvm::StringRef typed) {
  for (const char letter : name)
    if (!typed.empty() && llvm::toLower(letter) == llvm::toLower(typed.front()))
      typed = typed.drop_front();
  return typed.empty();
}

} // namespace bsm::ide
