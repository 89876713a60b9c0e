#include "cli/diagnostics/render.h"
#include "cli/lsp/uses.h"
#include "support/format.h"

#include <set>

namespace bsm::lsp {
namespace {

[[noreturn]] void refuse(const std::string& reason) { throw RequestError(ErrorCode::RequestFailed, reason); }

void heed(const std::string& objection) {
  if (!objection.empty())
    refuse(objection);
}

Occurrence renamable(const Request& request, File& file) {
  const std::optional<Occurrence> found = file.nameAt(request.offsetIn(file));
  if (!found)
    refuse("there is no name here");
  heed(file.language().objectionToRenaming(found->symbol));
  return *found;
}

/// Names can be pieced together from arguments and can hide one another, so the result is checked first.
void requireNoNewErrors(const std::map<std::string, std::string>& texts, Session& session) {
  const auto errorsOf = [](OpenProject& project) {
    return project.refresh() ? project.workspace().diagnostics() : Diagnostics();
  };
  const auto lineOf = [](const OpenProject& project, const Diagnostic& error) {
    return std::pair(error.range.file, project.workspace().sources().begin(error.range).line);
  };
  std::map<const OpenProject*, std::set<std::pair<FileId, uint32_t>>> known;
  for (OpenProject& project : session.projects)
    for (const Diagnostic& error : errorsOf(project))
      known[&project].insert(lineOf(project, error));
  session.suppose(texts, [&] {
    for (OpenProject& project : session.projects)
      for (const Diagnostic& error : errorsOf(project))
        if (!known[&project].contains(lineOf(project, error)))
          refuse(formatted("that would cause an error at {}: {}",
                           Places(project.workspace().sources()).label(error.range), error.message));
  });
}

} // namespace

Json prepareRename(const Request& request) {
  File file = request.file();
  const Occurrence found = renamable(request, file);
  return {{"range", file.locator.range(found.range)}, {"placeholder", found.symbol.name}};
}

Json rename(const Request& request) {
  File file = request.file();
  const Symbol symbol = renamable(request, file).symbol;
  const std::string name = request.params.at("newName");
  if (name != symbol.name)
    heed(file.language().objectionToName({symbol.kind, name, symbol.owner}));

  Json changes = Json::object();
  std::map<std::string, std::string> texts;
  for (const auto& [path, uses] : usesOf(symbol, file, request)) {
    const SourceFile& source = uses.project->workspace().sources()[uses.file];
    if (uses.project->language().isInBase(uses.file))
      refuse(formatted("`{}` is also in {}, which is not part of this mod", symbol.name, path));
    Locator locator = locatorOf(uses, request);
    Json& edits = changes[locator.uri(uses.file)];
    std::string& text = texts[path];
    uint32_t copied = 0;
    for (const Occurrence& occurrence : uses.occurrences) {
      edits.push_back({{"range", locator.range(occurrence.range)}, {"newText", name}});
      text.append(source.text({uses.file, copied, occurrence.range.begin})).append(name);
      copied = occurrence.range.end;
    }
    text += source.text().substr(copied);
  }
  requireNoNewErrors(texts, request.session);
  return {{"changes", std::move(changes)}};
}

} // namespace bsm::lsp
