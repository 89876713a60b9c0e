#include "cli/lsp/uses.h"

namespace bsm::lsp {

std::map<std::string, Uses> usesOf(const Symbol& symbol, const File& from, const Request& request) {
  const std::string game = from.language().roots().front();
  std::map<std::string, Uses> uses;
  for (OpenProject& project : request.session.projects) {
    if (!project.refresh() || project.language().roots().front() != game)
      continue;
    for (const FileId file : project.language().files()) {
      request.stopIfCancelled();
      if (Uses found{&project, file, project.language().occurrencesOf(symbol, file)};
          !found.occurrences.empty())
        uses.try_emplace(project.workspace().sources()[file].path, std::move(found));
    }
  }
  return uses;
}

Locator locatorOf(const Uses& uses, const Request& request) {
  return {request.session.documents(), uses.project->workspace().sources()};
}

} // namespace bsm::lsp
