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
  /// A quote with no partner, to the end of its line.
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
  /// A zero must follow `text`.
  explicit Lexer(std::string_view text);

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
  /// No string that spans lines is closed before this, so none is searched from twice.
  const char* unquotedUntil_;
  bool afterOperator_ = false;
};

} // namespace bsm
