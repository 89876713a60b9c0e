#include "frontend/syntax/lexer.h"

#include "support/text.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <array>
#include <cstring>

namespace bsm {
namespace {

enum class ByteClass : uint8_t { Plain, Space, Delimiter, Special };

constexpr std::array<ByteClass, 256> kByteClasses = [] {
  std::array<ByteClass, 256> classes{};
  for (size_t byte = 0x80; byte < classes.size(); ++byte)
    classes[byte] = ByteClass::Special;
  for (const unsigned char byte : std::string_view(" \t\r\n\v\f;\x1A"))
    classes[byte] = ByteClass::Space;
  for (const unsigned char byte : std::string_view("{}=<>#\"]"))
    classes[byte] = ByteClass::Delimiter;
  for (const unsigned char byte : {'!', '?', '[', '\0'})
    classes[byte] = ByteClass::Special;
  return classes;
}();

ByteClass classOf(char byte) { return kByteClasses[static_cast<unsigned char>(byte)]; }

/// Whether the quote between `before` and `after` looks more like the start of a string than the end of one.
/// That is all that shows a lost quote where a later one stands in for it, as before `"#bold text#!"`.
bool opensString(llvm::StringRef before, const char* after) {
  const llvm::StringRef line = before.substr(startOfLine(before, before.size())).trim();
  if (line.ends_with("="))
    return true;
  if (*after == '#')
    return (!line.empty() || llvm::isAlpha(after[1])) && llvm::StringRef(" \t\r\n{").contains(before.back());
  return classOf(*after) != ByteClass::Space && classOf(*after) != ByteClass::Delimiter && *after != '\0';
}

} // namespace

Lexer::Lexer(std::string_view text)
    : begin_(text.data()), end_(begin_ + text.size()), at_(begin_), unmatchedUntil_(begin_),
      unquotedUntil_(begin_) {}

Token Lexer::next() {
  Token token = nextByShape();
  if (token.kind == TokenKind::Operator && afterOperator_ && entryEnds())
    token.kind = TokenKind::Word;
  afterOperator_ = token.kind == TokenKind::Operator;
  return token;
}

/// Whether a closing bracket or another entry comes next.
bool Lexer::entryEnds() const {
  Lexer ahead = *this;
  const auto nextKind = [&] {
    TokenKind kind = TokenKind::Comment;
    while (kind == TokenKind::Comment)
      kind = ahead.nextByShape().kind;
    return kind;
  };
  const TokenKind kind = nextKind();
  return isClosing(kind) || kind == TokenKind::OpenOptional ||
         ((kind == TokenKind::Word || kind == TokenKind::String) && nextKind() == TokenKind::Operator);
}

Token Lexer::nextByShape() {
  const char* start = at_;
  while (true) {
    while (classOf(*start) == ByteClass::Space)
      ++start;
    at_ = start;
    const size_t space = static_cast<unsigned char>(*start) < 0x80 ? 0 : wideSpaceSize();
    if (space == 0)
      break;
    start += space;
  }
  const TokenKind kind = scan();
  return {kind, static_cast<uint32_t>(start - begin_), static_cast<uint32_t>(at_ - begin_)};
}

TokenKind Lexer::scan() {
  switch (*at_) {
  case '{': ++at_; return TokenKind::Open;
  case '}': ++at_; return TokenKind::Close;
  case ']': ++at_; return TokenKind::CloseOptional;
  case '"': return scanString();
  case '#': skipToLineEnd(); return TokenKind::Comment;
  case '[': return scanOptionalOpening() ? TokenKind::OpenOptional : scanWord();
  case '!':
  case '?':
    if (at_[1] != '=')
      return scanWord();
    [[fallthrough]];
  case '=':
  case '<':
  case '>': at_ += at_[1] == '=' ? 2 : 1; return TokenKind::Operator;
  default: return at_ == end_ ? TokenKind::End : scanWord();
  }
}

TokenKind Lexer::scanWord() {
  const char* const start = at_;
  while (true) {
    const char* plain = at_;
    while (classOf(*plain) == ByteClass::Plain)
      ++plain;
    at_ = plain;
    if (classOf(*at_) != ByteClass::Special || at_ == end_ || wideSpaceSize() != 0)
      return TokenKind::Word;
    if ((*at_ == '!' || *at_ == '?') && at_[1] == '=')
      return TokenKind::Word;
    if (*at_ == '[') {
      const std::string_view before(start, at_);
      const bool maths = before == "@" || before == "@\\";
      if (skipBrackets(maths))
        continue;
      if (maths) {
        skipToLineEnd();
        return TokenKind::UnclosedMaths;
      }
    }
    at_ += characterSize({at_, end_});
  }
}

TokenKind Lexer::scanString() {
  const char* close = at_ + 1;
  bool spansLines = false;
  for (; close < end_ && *close != '"'; ++close) {
    close += *close == '\\' && close + 1 < end_ ? 1 : 0;
    spansLines |= *close == '\n' || *close == '\r';
    if (spansLines && close < unquotedUntil_)
      break;
  }
  if (close < end_ && *close == '"' &&
      !(spansLines && opensString(std::string_view(at_ + 1, close), close + 1))) {
    at_ = close + 1;
    return TokenKind::String;
  }
  unquotedUntil_ = std::max(unquotedUntil_, close);
  skipToLineEnd();
  return TokenKind::UnclosedString;
}

bool Lexer::scanOptionalOpening() {
  if (at_[1] != '[')
    return false;
  const char* close = at_ + 2;
  while (classOf(*close) != ByteClass::Delimiter && std::strchr("[\r\n", *close) == nullptr)
    ++close;
  if (*close != ']')
    return false;
  at_ = close + 1;
  return true;
}

bool Lexer::skipBrackets(bool acrossLines) {
  if (at_ < unmatchedUntil_)
    return false;
  size_t depth = 0;
  const char* at = at_;
  for (; at < end_ && *at != '{' && *at != '}' && *at != '#' && (acrossLines || !hasLineEnd({at, 1})); ++at) {
    depth += *at == '[';
    if (*at == ']' && --depth == 0) {
      at_ = at + 1;
      return true;
    }
  }
  unmatchedUntil_ = at;
  return false;
}

void Lexer::skipToLineEnd() { at_ += std::strcspn(at_, "\r\n"); }

/// A no-break space in UTF-8 or Windows-1252, or a byte-order mark.
size_t Lexer::wideSpaceSize() const {
  const std::string_view rest(at_, end_);
  for (const std::string_view space :
       {std::string_view("\xC2\xA0"), std::string_view("\xA0"), kByteOrderMark})
    if (rest.starts_with(space))
      return space.size();
  return 0;
}

} // namespace bsm
