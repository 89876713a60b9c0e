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

std::pair<Occurrence, ide::Renaming> renamable(const Request& request, File& file) {
  const std::optional<Occurrence> found = file.nameAt(request.offsetIn(file));
  if (!found)
    refuse("there is no name here");
  ide::Renaming plan = file.language().planRenaming(found->symbol);
  heed(plan.objection);
  return {*found, std::move(plan)};
}

struct FileEdits {
  Uses in;
  std::map<SourceRange, std::string> names;
};

/// By path.
using Edits = std::map<std::string, FileEdits>;

void addEdits(const Symbol& symbol, const std::string& name, const File& file, const Request& request,
              Edits& edits) {
  if (name != symbol.name)
    heed(file.language().objectionToName(symbol, name));
  for (const auto& [path, uses] : usesOf(symbol, file, request)) {
    if (uses.project->language().isInBase(uses.file))
      refuse(formatted("`{}` is also in {}, which is not part of this mod", symbol.name, path));
    FileEdits& inFile = edits.try_emplace(path, FileEdits{uses}).first->second;
    for (const Occurrence& occurrence : uses.occurrences)
      inFile.names[{inFile.in.file, occurrence.range.begin, occurrence.range.end}] = name;
  }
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
  const Occurrence found = renamable(request, file).first;
  return {{"range", file.locator.range(found.range)}, {"placeholder", found.symbol.name}};
}

Json rename(const Request& request) {
  File file = request.file();
  const auto [found, plan] = renamable(request, file);
  const std::string name = request.params.at("newName");
  Edits edits;
  addEdits(found.symbol, name, file, request, edits);
  for (const auto& [companion, offset] : plan.companions)
    addEdits(companion, std::string(companion.name).replace(offset, found.symbol.name.size(), name), file,
             request, edits);

  Json changes = Json::object();
  std::map<std::string, std::string> texts;
  for (const auto& [path, inFile] : edits) {
    const std::string_view old = inFile.in.project->workspace().sources()[inFile.in.file].text();
    Locator locator = locatorOf(inFile.in, request);
    Json& list = changes[locator.uri(inFile.in.file)];
    std::string& text = texts[path];
    uint32_t copied = 0;
    for (const auto& [range, newName] : inFile.names) {
      list.push_back({{"range", locator.range(range)}, {"newText", newName}});
      text.append(old.substr(copied, range.begin - copied)).append(newName);
      copied = range.end;
    }
    text += old.substr(copied);
  }
  requireNoNewErrors(texts, request.session);
  return {{"changes", std::move(changes)}};
}

} // namespace bsm::lsp
