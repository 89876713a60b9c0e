#include "frontend/ide/structure.h"

#include "frontend/project/declarations.h"
#include "frontend/syntax/lexer.h"

#include <llvm/ADT/DenseMap.h>

namespace bsm::ide {
namespace {

class Outliner {
public:
  Outliner(const SyntaxTree& tree, std::span<const Occurrence> names) : tree_(tree) {
    for (const Occurrence& found : names)
      if (found.declares && found.symbol.kind != Symbol::Kind::SavedName &&
          found.symbol.kind != Symbol::Kind::Variable)
        declared_[found.range.end] = &found;
  }

  void addChildren(const SyntaxNode& parent, std::vector<OutlineEntry>& entries) const {
    for (const SyntaxNode& node : parent.children()) {
      const SyntaxNode* id = findEntry(tree_, node, "id");
      const Occurrence* declared = declared_.lookup(tree_.keyRange(node).end);
      declared = declared || !id ? declared : declared_.lookup(id->valueEnd);
      const llvm::StringRef key = tree_.key(node);
      if (declared)
        entries.push_back({declared->symbol.name, declared->symbol, declared->range, tree_.wholeRange(node)});
      else if (&parent == &tree_.root() && node.isBlock() && !key.trim().empty())
        entries.push_back({key.str(), std::nullopt, tree_.keyRange(node), tree_.wholeRange(node)});
      else {
        addChildren(node, entries);
        continue;
      }
      addChildren(node, entries.back().children);
    }
  }

private:
  const SyntaxTree& tree_;
  /// By where the name ends, since a key may have a prefix.
  llvm::DenseMap<uint32_t, const Occurrence*> declared_;
};

/// Of a token that holds no name. Nothing leaves it plain.
std::optional<Highlight::Spelling> spellingOf(TokenKind kind, llvm::StringRef text) {
  using Spelling = Highlight::Spelling;
  switch (kind) {
  case TokenKind::Comment: return Spelling::Comment;
  case TokenKind::String:
  case TokenKind::UnclosedString: return Spelling::String;
  case TokenKind::Operator: return Spelling::Operator;
  case TokenKind::OpenOptional:
  case TokenKind::CloseOptional: return Spelling::Parameter;
  default: break;
  }
  if (Fixed::isLiteral(text))
    return Spelling::Number;
  if (parseFlag(text))
    return Spelling::Keyword;
  return text.contains('$') ? std::optional(Spelling::Parameter) : std::nullopt;
}

} // namespace

std::vector<OutlineEntry> outlineOf(const SyntaxTree& tree, std::span<const Occurrence> names) {
  std::vector<OutlineEntry> entries;
  Outliner(tree, names).addChildren(tree.root(), entries);
  return entries;
}

std::vector<Highlight> highlightsOf(const SyntaxTree& tree, std::span<const Occurrence> names) {
  using Spelling = Highlight::Spelling;
  std::vector<Highlight> highlights;
  const llvm::StringRef text = tree.text;
  // The lexer needs a zero after the text, and a file that could not be parsed has none.
  Lexer lexer(text.empty() ? "" : text);
  for (Token token = lexer.next(); token.kind != TokenKind::End; token = lexer.next()) {
    uint32_t done = token.begin;
    for (; !names.empty() && names.front().range.begin < token.end; names = names.subspan(1)) {
      const Occurrence& name = names.front();
      if (name.range.begin < done)
        continue;
      const bool isConstant = name.symbol.kind == Symbol::Kind::Constant;
      // What leads to a name is a prefix such as `every_` or `scope:`.
      if (name.range.begin - done > 1)
        highlights.push_back({done, name.range.begin, isConstant ? Spelling::Operator : Spelling::Keyword});
      highlights.push_back({name.range.begin - (isConstant && text[name.range.begin - 1] == '@' ? 1 : 0),
                            name.range.end, name.symbol.kind, name.declares});
      done = name.range.end;
    }
    if (const auto spelling = spellingOf(token.kind, text.slice(token.begin, token.end));
        spelling && done == token.begin)
      highlights.push_back({token.begin, token.end, *spelling});
  }
  return highlights;
}

std::vector<Highlight> highlightsOfTexts(const SyntaxTree& tree) {
  std::vector<Highlight> highlights;
  for (const SyntaxNode& text : tree.root().children()) {
    highlights.push_back({text.keyBegin, text.keyEnd, Symbol::Kind::Text, /*declares=*/true});
    highlights.push_back({text.valueBegin, text.valueEnd, Highlight::Spelling::String});
  }
  return highlights;
}

} // namespace bsm::ide
