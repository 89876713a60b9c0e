// The author decides which entries share a line; the formatter decides all other white space. It works on
// tokens, since it never needs to know more of the structure than which braces pair up.

#include "frontend/format/formatter.h"

#include "frontend/syntax/lexer.h"
#include "support/text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include <vector>

namespace bsm {
namespace {

using llvm::StringRef;

/// A token, with the white space before it.
struct Piece {
  StringRef gap;
  StringRef text;
  TokenKind kind = TokenKind::End;
  /// The line ends in `gap`, counted up to two.
  uint8_t lineEnds = 0;
  /// A brace of a block that spans lines.
  bool tall = false;
  /// On a line that a `# bsm:` comment covers. Breaking that line would change what the comment means.
  bool pinned = false;
  /// The gap stays byte for byte, since it may be part of a word.
  bool verbatim = false;

  bool opens() const { return isOpening(kind); }
  bool closes() const { return isClosing(kind); }
  bool isBrace() const { return kind == TokenKind::Open || kind == TokenKind::Close; }
};

/// Ends with the End token.
std::vector<Piece> piecesOf(StringRef text) {
  std::vector<Piece> pieces;
  Lexer lexer(text);
  for (Token last, token; pieces.empty() || last.kind != TokenKind::End; last = token) {
    token = lexer.next();
    const StringRef gap = text.slice(last.end, token.begin);
    const size_t lineEnds = gap.count(gap.contains('\n') ? '\n' : '\r');
    pieces.push_back({gap, text.slice(token.begin, token.end), token.kind,
                      static_cast<uint8_t>(std::min<size_t>(lineEnds, 2))});
  }
  return pieces;
}

void markTallBlocks(std::vector<Piece>& pieces) {
  std::vector<size_t> open;
  size_t lineStart = 0;
  for (auto [at, piece] : llvm::enumerate(pieces)) {
    lineStart = piece.lineEnds > 0 ? at : lineStart;
    if (piece.kind == TokenKind::Open) {
      open.push_back(at);
    } else if (piece.kind == TokenKind::Close) {
      piece.tall = pieces[open.back()].tall = lineStart > open.back();
      open.pop_back();
    }
  }
}

void pinLinesWithDirectives(std::vector<Piece>& pieces) {
  bool pinned = false;
  for (Piece& piece : llvm::reverse(pieces)) {
    piece.pinned = pinned || (piece.kind == TokenKind::Comment && piece.text.contains_insensitive("bsm:"));
    pinned = piece.pinned && piece.lineEnds == 0;
  }
}

/// In Shift JIS and its like, a character's second byte may be that of a bracket.
bool endsInStrayByte(StringRef text) {
  while (characterSize(text) < text.size())
    text = text.drop_front(characterSize(text));
  return text.size() == 1 && static_cast<unsigned char>(text[0]) >= 0x80;
}

/// The lexer passes over more than blanks: `;`, ^Z, and no-break spaces, which are letters in other
/// encodings.
void markVerbatimGaps(std::vector<Piece>& pieces) {
  bool withinWord = false;
  for (auto [left, right] : llvm::zip(pieces, llvm::drop_begin(pieces))) {
    StringRef rest = right.gap.ltrim(" \t");
    // A `;` that ends an entry is put back by itself.
    if (rest.size() > 1 ||
        (rest.size() == 1 && right.kind != TokenKind::Word && right.kind != TokenKind::String))
      rest.consume_front(";");
    const bool bracket = right.gap.empty() && (right.opens() || right.closes()) && endsInStrayByte(left.text);
    right.verbatim = bracket || (withinWord && right.gap.empty() && right.kind != TokenKind::End) ||
                     !rest.ltrim(" \t\r\n").empty();
    withinWord = bracket;
  }
}

/// A tab if most indented lines have one, as in most mods of existing games.
StringRef indentUnitOf(const std::vector<Piece>& pieces) {
  ptrdiff_t tabsAhead = 0;
  for (const Piece& piece : pieces)
    if (piece.lineEnds > 0 && piece.kind != TokenKind::End)
      tabsAhead += ptrdiff_t{piece.gap.ends_with("\t")} - ptrdiff_t{piece.gap.ends_with(" ")};
  return tabsAhead > 0 ? "\t" : "    ";
}

/// Empty if `text` has no line end.
StringRef lineEndOf(StringRef text) {
  const size_t feed = text.find('\n');
  if (feed == StringRef::npos)
    return text.contains('\r') ? "\r" : "";
  return text.take_front(feed).ends_with("\r") ? "\r\n" : "\n";
}

int lineEndsBetween(const Piece& left, const Piece& right) {
  if (right.kind == TokenKind::End)
    return 1;
  if (left.kind == TokenKind::Operator && right.kind == TokenKind::Open)
    return 0;
  if (right.lineEnds > 0)
    return left.opens() || right.closes() ? 1 : right.lineEnds;
  if (right.kind == TokenKind::Comment || right.pinned)
    return 0;
  return left.tall || (right.tall && right.closes()) ? 1 : 0;
}

StringRef spaceBetween(const Piece& left, const Piece& right) {
  if (right.kind == TokenKind::Comment) {
    // Authors line these up.
    const StringRef run = right.gap.substr(right.gap.rtrim(" \t").size());
    return run.empty() ? " " : run;
  }
  if (left.kind == TokenKind::Operator || right.kind == TokenKind::Operator || left.kind == TokenKind::Open ||
      right.isBrace())
    return " ";
  // Games paste text together in `[[NAME]$NAME$]_suffix`, so what touches must go on touching.
  if (right.gap.empty())
    return left.isBrace() ? " " : "";
  return right.gap.ends_with("  ") && !left.opens() && !right.closes() ? "  " : " ";
}

} // namespace

std::string formatScript(std::string_view text) {
  std::vector<Piece> pieces = piecesOf(text);
  markVerbatimGaps(pieces);
  markTallBlocks(pieces);
  pinLinesWithDirectives(pieces);
  const StringRef indentUnit = indentUnitOf(pieces);
  const StringRef usualLineEnd = lineEndOf(text).empty() ? "\n" : lineEndOf(text);

  std::string out(text.starts_with(kByteOrderMark) ? kByteOrderMark : "");
  if (const StringRef lead = pieces.front().gap.drop_front(out.size()); !lead.ltrim(" \t\r\n").empty())
    out += lead;
  out.reserve(text.size());
  size_t depth = 0;
  for (const auto& [left, right] : llvm::zip(pieces, llvm::drop_begin(pieces))) {
    out += left.kind == TokenKind::Comment ? left.text.rtrim(" \t") : left.text;
    depth += size_t{left.opens()} - size_t{right.closes()};
    if (right.verbatim) {
      out += right.gap;
      continue;
    }
    if (right.gap.contains(';'))
      out += ';';
    const int lineEnds = lineEndsBetween(left, right);
    if (lineEnds == 0) {
      out += spaceBetween(left, right);
      continue;
    }
    for (int line = 0; line < lineEnds; ++line)
      out += right.lineEnds > 0 ? lineEndOf(right.gap) : usualLineEnd;
    const bool continuesEntry = left.kind == TokenKind::Operator || right.kind == TokenKind::Operator;
    for (size_t level = 0; level < depth + size_t{continuesEntry}; ++level)
      out += indentUnit;
  }
  return out;
}

} // namespace bsm
