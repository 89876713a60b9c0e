#include "cli/lsp/features.h"
#include "cli/lsp/kinds.h"
#include "support/format.h"

namespace bsm::lsp {
namespace {

Json listOf(const ide::Completions& found, const Json& range, const ide::Language& language) {
  Json items = Json::array();
  for (const Candidate& candidate : found.items)
    items.push_back({{"label", candidate.word},
                     {"kind", infoOf(candidate.symbol.kind).completionKind},
                     {"detail", language.nounOf(candidate.symbol)},
                     {"sortText", formatted("{:03}", items.size())},
                     {"textEdit", {{"range", range}, {"newText", candidate.word}}}});
  return {{"isIncomplete", found.isIncomplete}, {"items", std::move(items)}};
}

} // namespace

Json completion(const Request& request) {
  File file = request.file();
  if (!file.project)
    return Json::array();
  const uint32_t offset = request.offsetIn(file);
  const ide::Completions found = file.language().complete(file.id, offset);
  const Json range = file.locator.range(found.replaced);
  if (!found.needsWord)
    return listOf(found, range, file.language());
  Json list;
  request.session.suppose({{request.path(), std::string(file.text()).insert(offset, "_")}}, [&] {
    if (const File supposed = request.file(); supposed.project)
      list = listOf(supposed.language().complete(supposed.id, offset), range, supposed.language());
  });
  return list;
}

} // namespace bsm::lsp
