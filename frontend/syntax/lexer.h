#pragma once

#include <cstdint>
#include <string_view>

namespace bsm {

enum class TokenKind : uint8_t {
  End,
  /// Also a number, `@[ ... ]`, and anything else that is neither quoted nor punctuation. An operator
  /// that is passed as an argument, as in `HOW = >=`, is a word too.
  Word,
  String,
  /// Stands for a key or value that is not there. The lexer makes none.
  Missing,
  Operator,
  Open,
  Close,
  /// `[[NAME]` or `[[!NAME]`, and the `]` that ends its entries.
  OpenOptional,
  CloseOptional,
  Comment,
  UnclosedString,
  /// An `@[` with no `]`, to the end of its line.
  UnclosedMaths,
};

constexpr bool isOpening(TokenKind kind) {
  return kind == TokenKind::Open || kind == TokenKind::OpenOptional;
}
constexpr bool isClosing(TokenKind kind) {
  return kind == TokenKind::Close || kind == TokenKind::CloseOptional;
}

struct Token {
  TokenKind kind = TokenKind::End;
  uint32_t begin = 0;
  uint32_t end = 0;
};

/// Cuts bytes into tokens. What lies between them is white space.
class Lexer {
public:
  static constexpr uint32_t kNowhere = UINT32_MAX;

  /// A zero must follow `text`. A string that starts at `unclosedQuote` is taken to end with its line.
  explicit Lexer(std::string_view text, uint32_t unclosedQuote = kNowhere);

  Token next();

private:
  Token nextByShape();
  bool entryEnds() const;
  TokenKind scan();
  TokenKind scanWord();
  TokenKind scanString();
  bool scanOptionalOpening();
  bool skipBrackets(bool acrossLines);
  void skipToLineEnd();
  size_t wideSpaceSize() const;

  const char* begin_;
  const char* end_;
  const char* at_;
  /// No `[` before this has a `]`, so none is searched from twice.
  const char* unmatchedUntil_;
  uint32_t unclosedQuote_;
  bool afterOperator_ = false;
};

} // namespace bsm
