#include "frontend/syntax/tree_builder.h"

#include "support/text.h"

#include <llvm/ADT/StringRef.h>

namespace bsm {
namespace {

/// Real script has about one entry in 25 bytes.
constexpr size_t kBytesPerNode = 20;

SyntaxKind kindOf(Token token) {
  switch (token.kind) {
  case TokenKind::Word: return SyntaxKind::Word;
  case TokenKind::String: return SyntaxKind::String;
  case TokenKind::Open: return SyntaxKind::Block;
  case TokenKind::OpenOptional: return SyntaxKind::Optional;
  default: return SyntaxKind::Error;
  }
}

Operator operatorOf(char first, bool withEquals) {
  switch (first) {
  case '!': return Operator::NotEqual;
  case '<': return withEquals ? Operator::LessEqual : Operator::Less;
  case '>': return withEquals ? Operator::GreaterEqual : Operator::Greater;
  default: return Operator::Equal;
  }
}

void makeValueTheKey(SyntaxNode& node) {
  node.keyEnd = node.valueEnd;
  node.keyKind = node.kind;
}

} // namespace

TreeBuilder::TreeBuilder(FileId file, std::string_view text) {
  tree_.file = file;
  tree_.text = text;
  tree_.nodes.reserve(text.size() / kBytesPerNode + 1);
  tree_.nodes.push_back({.valueEnd = static_cast<uint32_t>(text.size()), .kind = SyntaxKind::Block});
}

void TreeBuilder::startEntry(Token token) {
  tree_.nodes.push_back({.keyBegin = token.begin,
                         .keyEnd = token.begin,
                         .valueBegin = token.begin,
                         .valueEnd = token.end,
                         .kind = kindOf(token)});
}

void TreeBuilder::setOperator(Token token) {
  SyntaxNode& node = tree_.nodes.back();
  makeValueTheKey(node);
  node.op = operatorOf(tree_.text[token.begin], token.end - token.begin == 2);
}

void TreeBuilder::setValue(Token token) {
  SyntaxNode& node = tree_.nodes.back();
  node.valueBegin = token.begin;
  node.valueEnd = token.end;
  node.kind = kindOf(token);
  node.definesConstant = node.keyKind == SyntaxKind::Word && tree_.text[node.keyBegin] == '@' &&
                         node.op == Operator::Equal && !node.isBlock() && !tree_.key(node).starts_with("@[");
  if (node.definesConstant)
    tree_.constants.push_back(tree_.nodes.size() - 1);
}

void TreeBuilder::openValue(Token token) {
  setValue(token);
  open_.push_back(tree_.nodes.size() - 1);
}

void TreeBuilder::openBare(Token token) {
  if (!lastWordTouches(token)) {
    startEntry(token);
  } else if (SyntaxNode& node = tree_.nodes.back(); node.isBare()) {
    makeValueTheKey(node);
    setValue(token);
  } else {
    node.kind = SyntaxKind::TaggedBlock;
  }
  open_.push_back(tree_.nodes.size() - 1);
}

bool TreeBuilder::lastWordTouches(Token opening) const {
  const SyntaxNode& last = tree_.nodes.back();
  return opening.kind == TokenKind::Open && last.kind == SyntaxKind::Word &&
         tree_.text.substr(last.valueEnd, opening.begin - last.valueEnd).find_first_of("\r\n}]") ==
             std::string_view::npos;
}

void TreeBuilder::close(Token token) {
  SyntaxNode& node = tree_.nodes[open_.back()];
  node.size = tree_.nodes.size() - open_.back();
  node.valueEnd = token.end;
  open_.pop_back();
}

SyntaxTree TreeBuilder::finish(std::span<const uint32_t> surplusBraces) && {
  tree_.nodes.front().size = tree_.nodes.size();
  markEntriesCutLoose(surplusBraces);
  return std::move(tree_);
}

/// A surplus `}` ends a definition early, and what was left of it would be read as faulty definitions.
void TreeBuilder::markEntriesCutLoose(std::span<const uint32_t> surplusBraces) {
  size_t at = 1;
  for (const uint32_t brace : surplusBraces) {
    std::vector<size_t> loose;
    for (bool first = true; at < tree_.nodes.size() && tree_.nodes[at].keyBegin < brace; first = false) {
      const uint32_t begin = tree_.nodes[at].keyBegin;
      if (first || hasLineEnd(tree_.text.substr(begin - 1, 1)))
        loose.clear();
      else
        loose.push_back(at);
      at += tree_.nodes[at].size;
    }
    for (const size_t node : loose)
      tree_.nodes[node].keyKind = SyntaxKind::Error;
  }
}

} // namespace bsm
