#include "cli/lsp/features.h"
#include "cli/lsp/kinds.h"
#include "frontend/ide/structure.h"
#include "frontend/syntax/csv.h"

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
  void add(uint32_t begin, uint32_t end, std::string_view type, bool declares) {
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

std::string_view tokenTypeOf(ide::Highlight::Spelling spelling) {
  using enum ide::Highlight::Spelling;
  switch (spelling) {
  case Comment: return "comment";
  case String: return "string";
  case Number: return "number";
  case Operator: return "operator";
  case Parameter: return "parameter";
  case Keyword: break;
  }
  return "keyword";
}

std::string_view tokenTypeOf(Symbol::Kind kind) { return infoOf(kind).tokenType; }

} // namespace

Json semanticTokenLegend() {
  return {{"tokenTypes", kTokenTypes}, {"tokenModifiers", Json::array({"declaration"})}};
}

Json semanticTokens(const Request& request) {
  File file = request.file();
  TokenWriter writer(file);
  if (isSheetName(request.path()))
    return {{"data", writer.data}};
  for (const auto& [begin, end, look, declares] : ide::holdsTexts(request.path())
                                                      ? ide::highlightsOfTexts(file.tree())
                                                      : ide::highlightsOf(file.tree(), file.names()))
    writer.add(begin, end, std::visit([](auto known) { return tokenTypeOf(known); }, look), declares);
  return {{"data", writer.data}};
}

} // namespace bsm::lsp
