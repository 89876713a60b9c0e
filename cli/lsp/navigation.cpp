#include "cli/lsp/uses.h"

namespace bsm::lsp {

Json definition(const Request& request) {
  File file = request.file();
  Json locations = Json::array();
  const std::optional<Occurrence> found = file.nameAt(request.offsetIn(file));
  for (const SourceRange range :
       found ? file.language().declarationsOf(found->symbol) : std::vector<SourceRange>())
    locations.push_back(file.locator.location(range));
  return locations;
}

Json references(const Request& request) {
  File file = request.file();
  Json locations = Json::array();
  const std::optional<Occurrence> found = file.nameAt(request.offsetIn(file));
  if (!found || found->symbol.kind == Symbol::Kind::Keyword)
    return locations;
  const bool withDeclarations = optionalAt(request.params, "/context/includeDeclaration") == true;
  for (const auto& [path, uses] : usesOf(found->symbol, file, request)) {
    Locator locator = locatorOf(uses, request);
    for (const Occurrence& occurrence : uses.occurrences)
      if (withDeclarations || !occurrence.declares)
        locations.push_back(locator.location(occurrence.range));
  }
  return locations;
}

} // namespace bsm::lsp
