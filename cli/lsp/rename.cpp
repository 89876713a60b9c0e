#include "cli/diagnostics/render.h"
#include "cli/lsp/names.h"
#include "cli/lsp/uses.h"
#include "frontend/check/context.h"
#include "frontend/syntax/lexer.h"
#include "support/format.h"

#include <set>

namespace bsm::lsp {
namespace {

using Kind = Symbol::Kind;

[[noreturn]] void refuse(const std::string& reason) { throw RequestError(ErrorCode::RequestFailed, reason); }

/// An existing game knows its own names, and those of decisions and the like, from files that bsm does not
/// read.
bool isAuthorsOwn(const Symbol& symbol, OpenProject& project) {
  const CheckContext& context = project.context();
  if (symbol.kind == Kind::Table && symbol.name == context.model.nameOf(kWorld))
    return false;
  if (!context.profile() || symbol.kind == Kind::Constant)
    return !declarationsOf(symbol, project).empty();
  if (symbol.kind > Kind::Action)
    return false;
  const DefinitionId id =
      context.definitions.find({symbol.name}, contentOf(symbol.kind), context.store.find(symbol.owner));
  return id && (symbol.kind != Kind::Action || !context.timingOf(context.definitions[id]));
}

Occurrence renamable(const Request& request, File& file) {
  const std::optional<Occurrence> found = occurrenceAt(file, request.offsetIn(file));
  if (!found)
    refuse("there is no name here");
  if (!isAuthorsOwn(found->symbol, *file.project))
    refuse(formatted("`{}` is not a name that this project gives", found->symbol.name));
  return *found;
}

void requireFreeName(const Symbol& renamed, OpenProject& project) {
  const Token word = Lexer(renamed.name).next();
  if (word.kind != TokenKind::Word || word.end - word.begin != renamed.name.size() ||
      renamed.name.find_first_of("@$:") != std::string::npos || Fixed::isLiteral(renamed.name))
    refuse(formatted("`{}` is not a name", renamed.name));
  if (!declarationsOf(renamed, project).empty())
    refuse(formatted("there is already a {} `{}`", infoOf(renamed.kind).noun, renamed.name));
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
    requireFreeName({symbol.kind, name, symbol.owner}, *file.project);

  Json changes = Json::object();
  std::map<std::string, std::string> texts;
  for (const auto& [path, uses] : usesOf(symbol, file, request)) {
    const SourceFile& source = uses.project->workspace().sources()[uses.file];
    if (uses.project->context().project.packages[source.package].base)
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
