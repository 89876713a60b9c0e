#include "cli/lsp/uses.h"

#include "cli/lsp/names.h"
#include "frontend/check/context.h"

namespace bsm::lsp {

std::map<std::string, Uses> usesOf(const Symbol& symbol, const File& from, const Request& request) {
  const auto gameOf = [](const OpenProject& project) {
    return project.context().project.packages.front().root;
  };
  std::map<std::string, Uses> uses;
  for (OpenProject& project : request.session.projects) {
    if (!project.refresh() || gameOf(project) != gameOf(*from.project))
      continue;
    for (const ProjectFile& file : project.context().project.files) {
      request.stopIfCancelled();
      if (Uses found{&project, file.id, occurrencesOf(symbol, project, file.id)}; !found.occurrences.empty())
        uses.try_emplace(project.context().store.path(file.id), std::move(found));
    }
  }
  return uses;
}

Locator locatorOf(const Uses& uses, const Request& request) {
  return {request.session.documents(), uses.project->workspace().sources()};
}

} // namespace bsm::lsp
