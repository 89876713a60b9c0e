#include "cli/lsp/features.h"
#include "cli/lsp/names.h"
#include "frontend/read/entry_reader.h"
#include "frontend/syntax/lexer.h"

namespace bsm::lsp {
namespace {

constexpr std::string_view kTokenTypes[] = {
    "function", "event", "method",  "class",   "property", "type",   "enum",     "enumMember",
    "variable", "macro", "keyword", "comment", "string",   "number", "operator", "parameter"};

/// Writes tokens, in order of place, in the protocol's relative form.
class TokenWriter {
public:
  explicit TokenWriter(File& file) : text_(file.text()), positions_(file.locator.positions(file.id)) {}

  /// One that spans lines is cut at each line end.
  void add(uint32_t begin, uint32_t end, std::string_view type, bool declares = false) {
    for (uint32_t stop = 0; begin < end; begin = stop + 1) {
      stop = std::min<size_t>(end, text_.substr(0, end).find_first_of("\r\n", begin));
      if (stop == begin)
        continue;
      const Position start = positions_.at(begin);
      data.insert(data.end(), {start.line - last_.line,
                               start.character - (start.line == last_.line ? last_.character : 0),
                               positions_.at(stop).character - start.character,
                               static_cast<uint32_t>(std::ranges::find(kTokenTypes, type) - kTokenTypes),
                               declares ? 1U : 0U});
      last_ = start;
    }
  }

  std::vector<uint32_t> data;

private:
  std::string_view text_;
  Positions& positions_;
  Position last_;
};

/// Of a token in which the checker found no name. Empty leaves it plain.
std::string_view typeBySpelling(TokenKind kind, llvm::StringRef text) {
  switch (kind) {
  case TokenKind::Comment: return "comment";
  case TokenKind::String:
  case TokenKind::UnclosedString: return "string";
  case TokenKind::Operator: return "operator";
  case TokenKind::OpenOptional:
  case TokenKind::CloseOptional: return "parameter";
  default:
    return Fixed::isLiteral(text) ? "number"
           : parseFlag(text)      ? "keyword"
           : text.contains('$')   ? "parameter"
                                  : "";
  }
}

} // namespace

Json semanticTokenLegend() {
  return {{"tokenTypes", kTokenTypes}, {"tokenModifiers", Json::array({"declaration"})}};
}

Json semanticTokens(const Request& request) {
  File file = request.file();
  const llvm::StringRef text = file.text();
  llvm::ArrayRef<Occurrence> names = file.inspection().occurrences;
  TokenWriter writer(file);
  // The lexer stops at a zero byte, and such a file has no tree.
  Lexer lexer(file.tree().text.empty() ? "" : text);
  for (Token token = lexer.next(); token.kind != TokenKind::End; token = lexer.next()) {
    uint32_t done = token.begin;
    for (; !names.empty() && names.front().range.begin < token.end; names = names.drop_front()) {
      const auto& [range, symbol, declares, type] = names.front();
      if (range.begin < done)
        continue;
      const bool isConstant = symbol.kind == Symbol::Kind::Constant;
      // What leads to a name is a prefix such as `every_` or `scope:`.
      if (range.begin - done > 1)
        writer.add(done, range.begin, isConstant ? "operator" : "keyword");
      writer.add(range.begin - (isConstant && text[range.begin - 1] == '@' ? 1 : 0), range.end,
                 infoOf(symbol.kind).tokenType, declares);
      done = range.end;
    }
    if (const std::string_view type = typeBySpelling(token.kind, text.slice(token.begin, token.end));
        done == token.begin && !type.empty())
      writer.add(token.begin, token.end, type);
  }
  return {{"data", writer.data}};
}

} // namespace bsm::lsp
