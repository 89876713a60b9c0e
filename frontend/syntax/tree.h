#pragma once

#include "support/source_range.h"

#include <llvm/ADT/iterator_range.h>

#include <string>
#include <string_view>

namespace bsm {

/// `==` and `?=` are read as Equal.
enum class Operator : uint8_t { None, Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual };

enum class SyntaxKind : uint8_t {
  /// The key of a bare value.
  None,
  Word,
  String,
  Block,
  /// `rgb { ... }`.
  TaggedBlock,
  /// `[[NAME] ... ]`.
  Optional,
  /// A mistake that has been reported.
  Error,
};

class SyntaxIterator;

/// An entry, `key op value`, or a bare value. `key { ... }` is an entry with no operator.
/// A block's entries follow it directly, so a node is only ever used by reference.
struct SyntaxNode {
  uint32_t keyBegin = 0;
  uint32_t keyEnd = 0;
  uint32_t valueBegin = 0;
  uint32_t valueEnd = 0;
  /// This node and all inside it.
  uint32_t size = 1;
  SyntaxKind keyKind = SyntaxKind::None;
  Operator op = Operator::None;
  SyntaxKind kind = SyntaxKind::None;
  /// `@name = value`.
  bool definesConstant = false;

  bool isBare() const { return keyKind == SyntaxKind::None; }
  bool isBlock() const { return kind == SyntaxKind::Block; }
  bool isScalar() const { return kind == SyntaxKind::Word || kind == SyntaxKind::String; }
  bool isError() const { return keyKind == SyntaxKind::Error || kind == SyntaxKind::Error; }
  llvm::iterator_range<SyntaxIterator> children() const;
};

/// Steps from a node to its next sibling.
class SyntaxIterator {
public:
  using iterator_category = std::forward_iterator_tag;
  using value_type = SyntaxNode;
  using difference_type = std::ptrdiff_t;
  using pointer = const SyntaxNode*;
  using reference = const SyntaxNode&;

  explicit SyntaxIterator(const SyntaxNode* node = nullptr) : node_(node) {}
  const SyntaxNode& operator*() const { return *node_; }
  const SyntaxNode* operator->() const { return node_; }
  bool operator==(const SyntaxIterator& other) const { return node_ == other.node_; }
  SyntaxIterator& operator++() {
    node_ += node_->size;
    return *this;
  }

private:
  const SyntaxNode* node_;
};

inline llvm::iterator_range<SyntaxIterator> SyntaxNode::children() const {
  return {SyntaxIterator(this + 1), SyntaxIterator(this + size)};
}

/// One file's entries, in a flat array in the order of the text. Nothing is lost: nodes are ranges of the
/// text, and what lies between them is operators, comments and white space, which a Lexer gives.
struct SyntaxTree {
  FileId file;
  std::string_view text;
  /// The first is a block that holds the whole file.
  std::vector<SyntaxNode> nodes;
  /// The positions in `nodes` of those that define a constant.
  std::vector<uint32_t> constants;

  const SyntaxNode& root() const { return nodes.front(); }

  /// Without quotes, but with any escapes.
  std::string_view key(const SyntaxNode& node) const {
    return unquoted(node.keyKind, node.keyBegin, node.keyEnd);
  }
  std::string_view value(const SyntaxNode& node) const {
    return unquoted(node.kind, node.valueBegin, node.valueEnd);
  }

  /// A bare value stands for its own key.
  SourceRange keyRange(const SyntaxNode& node) const {
    return node.isBare() ? valueRange(node) : SourceRange{file, node.keyBegin, node.keyEnd};
  }
  SourceRange valueRange(const SyntaxNode& node) const { return {file, node.valueBegin, node.valueEnd}; }
  SourceRange wholeRange(const SyntaxNode& node) const { return {file, node.keyBegin, node.valueEnd}; }
  /// `part` must be a view into `text`.
  SourceRange rangeOf(std::string_view part) const {
    const auto begin = static_cast<uint32_t>(part.data() - text.data());
    return {file, begin, static_cast<uint32_t>(begin + part.size())};
  }

  /// Whether `part` is of this text, and not a copy that arguments or a constant have made.
  bool holds(std::string_view part) const {
    return std::less_equal()(text.data(), part.data()) && std::less()(part.data(), text.data() + text.size());
  }

  /// Starts to fetch a node's entries and text from memory, for one who is about to read them all.
  void prefetch(const SyntaxNode& node) const;

private:
  std::string_view unquoted(SyntaxKind kind, uint32_t begin, uint32_t end) const {
    const uint32_t quote = kind == SyntaxKind::String ? 1 : 0;
    return {text.data() + begin + quote, end - begin - 2 * quote};
  }
};

/// The text that a string's contents stand for: `\"` and `\\` lose their backslash, and a line end is LF.
std::string unescape(std::string_view contents);

} // namespace bsm
