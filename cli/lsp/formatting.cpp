#include "cli/lsp/features.h"
#include "frontend/format/formatter.h"
#include "frontend/source/listing.h"
#include "frontend/syntax/csv.h"

namespace bsm::lsp {

Json formatting(const Request& request) {
  File file = request.file();
  Json edits = Json::array();
  const std::string_view text = file.text();
  if (const std::string path = request.path();
      !isScriptName(path) && (isGameFileName(path) || isSheetName(path) || path.ends_with(".json")))
    return edits;
  if (const std::string formatted = file.syntaxErrors().empty() ? formatScript(text) : std::string(text);
      formatted != text)
    edits.push_back({{"range", file.locator.range({file.id, 0, static_cast<uint32_t>(text.size())})},
                     {"newText", formatted.substr(formatted.starts_with(kByteOrderMark) &&
                                                          !file.locator.countsMark(file.id)
                                                      ? kByteOrderMark.size()
                                                      : 0)}});
  return edits;
}

} // namespace bsm::lsp
