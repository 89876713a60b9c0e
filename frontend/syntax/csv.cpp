#include "frontend/syntax/csv.h"

#include "support/text.h"

#include <llvm/ADT/STLExtras.h>

namespace bsm {
namespace {

constexpr llvm::StringRef kNoBreakSpace = "\xC2\xA0";

llvm::StringRef withoutPadding(llvm::StringRef text) {
  const auto isPlain = [](char c) { return c > ' ' && c < 0x7F; };
  if (text.empty() || (isPlain(text.front()) && isPlain(text.back())))
    return text;
  do
    text = text.trim();
  while (text.consume_front(kNoBreakSpace) || text.consume_back(kNoBreakSpace));
  return text;
}

std::optional<CsvSheet> findHeaderWith(llvm::StringRef text, char separator) {
  constexpr size_t kMostTitleRows = 100;
  CsvReader reader(text, separator);
  CsvRow row;
  for (size_t count = 0; count <= kMostTitleRows && reader.next(row); ++count) {
    const auto id =
        llvm::find_if(row, [](const CsvCell& cell) { return cell.text.equals_insensitive("id"); });
    if (id != row.end())
      return CsvSheet{row,
                      static_cast<size_t>(id - row.begin()),
                      {text.take_front(startOfLine(text, row.front().text.data() - text.data())), separator},
                      reader};
  }
  return std::nullopt;
}

} // namespace

ParseResult parseSheet(FileId file, std::string_view text) {
  ParseResult result{{.file = file, .text = text, .nodes = {{.kind = SyntaxKind::Block}}}};
  if (std::optional<Diagnostic> error = encodingError(file, text))
    result.diagnostics.push_back(std::move(*error));
  return result;
}

bool CsvReader::next(CsvRow& row) {
  for (bool isFilled = false; !isFilled;) {
    if (rest_.empty())
      return false;
    row.clear();
    for (bool goesOn = true; goesOn; rest_ = rest_.substr(1)) {
      row.push_back(readCell());
      isFilled |= !row.back().text.empty();
      goesOn = rest_.starts_with(separator_);
    }
  }
  return true;
}

llvm::StringRef CsvReader::takeBare() {
  const char* end = rest_.begin();
  while (end != rest_.end() && *end != separator_ && *end != '\n' && *end != '\r')
    ++end;
  const llvm::StringRef taken = rest_.take_front(end - rest_.begin());
  rest_ = rest_.drop_front(taken.size());
  return withoutPadding(taken);
}

CsvCell CsvReader::readCell() {
  const llvm::StringRef bare = takeBare();
  if (!bare.starts_with('"'))
    return {bare};
  const llvm::StringRef quoted(bare.begin(), rest_.end() - bare.begin());
  size_t close = quoted.find('"', 1);
  while (close != llvm::StringRef::npos && quoted.substr(close + 1).starts_with('"'))
    close = quoted.find('"', close + 2);
  if (close == llvm::StringRef::npos)
    return {bare, true};
  rest_ = quoted.drop_front(close + 1);
  if (const llvm::StringRef more = takeBare(); !more.empty())
    return {quoted.take_front(more.end() - quoted.begin()), true};
  return {withoutPadding(quoted.slice(1, close))};
}

std::optional<CsvSheet> findHeader(llvm::StringRef text) {
  text.consume_front(kByteOrderMark);
  const auto rank = [](const CsvSheet& sheet) {
    return std::pair(sheet.header[sheet.idColumn].text.data(), -std::ssize(sheet.header));
  };
  std::optional<CsvSheet> best;
  for (const char separator : {',', ';', '\t'})
    if (std::optional<CsvSheet> sheet = findHeaderWith(text, separator);
        sheet && (!best || rank(*sheet) < rank(*best)))
      best = std::move(sheet);
  return best;
}

} // namespace bsm
