#include "cli/lsp/features.h"
#include "cli/lsp/kinds.h"

namespace bsm::lsp {
namespace {

Json listOf(const ide::Completions& found, const Json& range) {
  Json items = Json::array();
  for (const Candidate& candidate : found.items)
    items.push_back({{"label", candidate.word},
                     {"kind", infoOf(candidate.symbol.kind).completionKind},
                     {"detail", ide::nounOf(candidate.symbol)},
                     {"textEdit", {{"range", range}, {"newText", candidate.word}}}});
  return {{"isIncomplete", found.isIncomplete}, {"items", std::move(items)}};
}

} // namespace

Json completion(const Request& request) {
  File file = request.file();
  if (!file.project)
    return Json::array();
  const uint32_t offset = request.offsetIn(file);
  ide::Completions found = file.language().complete(file.id, offset);
  const Json range = file.locator.range(found.replaced);
  if (found.needsWord)
    request.session.suppose({{request.path(), std::string(file.text()).insert(offset, "_")}}, [&] {
      if (const File supposed = request.file(); supposed.project)
        found = supposed.language().complete(supposed.id, offset);
    });
  return listOf(found, range);
}

} // namespace bsm::lsp
