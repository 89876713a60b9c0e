#include "cli/lsp/features.h"
#include "cli/lsp/kinds.h"
#include "frontend/ide/structure.h"

#include <set>

namespace bsm::lsp {
namespace {

constexpr size_t kMostWorkspaceSymbols = 500;

int symbolKindOf(const ide::OutlineEntry& entry) {
  return infoOf(entry.symbol ? entry.symbol->kind : Symbol::Kind::Polled).symbolKind;
}

Json nestedSymbols(const std::vector<ide::OutlineEntry>& entries, File& file) {
  Locator& locator = file.locator;
  Json symbols = Json::array();
  for (const ide::OutlineEntry& entry : entries)
    symbols.push_back({{"name", entry.name},
                       {"detail", entry.symbol ? file.language().nounOf(*entry.symbol) : ""},
                       {"kind", symbolKindOf(entry)},
                       {"selectionRange", locator.range(entry.nameRange)},
                       {"range", locator.range(entry.wholeRange)},
                       {"children", nestedSymbols(entry.children, file)}});
  return symbols;
}

void addFlatSymbols(const std::vector<ide::OutlineEntry>& entries, const std::string& container,
                    Locator& locator, Json& symbols) {
  for (const ide::OutlineEntry& entry : entries) {
    symbols.push_back({{"name", entry.name},
                       {"kind", symbolKindOf(entry)},
                       {"containerName", container},
                       {"location", locator.location(entry.wholeRange)}});
    addFlatSymbols(entry.children, entry.name, locator, symbols);
  }
}

} // namespace

Json documentSymbols(const Request& request) {
  File file = request.file();
  const std::vector<ide::OutlineEntry> entries = ide::outlineOf(file.tree(), file.names());
  if (request.client.nestsSymbols)
    return nestedSymbols(entries, file);
  Json symbols = Json::array();
  addFlatSymbols(entries, "", file.locator, symbols);
  return symbols;
}

Json workspaceSymbols(const Request& request) {
  const std::string query = request.params.at("query");
  Json symbols = Json::array();
  std::set<std::pair<std::string, uint32_t>> listed;
  // Names that hold the query whole come first, so that the limit cuts only looser matches.
  for (const bool whole : {true, false}) {
    for (OpenProject& project : request.session.projects) {
      if (!project.refresh())
        continue;
      Locator locator(request.session.documents(), project.workspace().sources());
      project.language().forEachDeclaration([&](const Symbol& symbol, SourceRange range) {
        const bool matches = whole ? llvm::StringRef(symbol.name).contains_insensitive(query)
                                   : ide::resembles(symbol.name, query);
        if (matches && symbols.size() < kMostWorkspaceSymbols &&
            listed.emplace(locator.uri(range.file), range.begin).second)
          symbols.push_back({{"name", symbol.name},
                             {"kind", infoOf(symbol.kind).symbolKind},
                             {"containerName", symbol.owner},
                             {"location", locator.location(range)}});
      });
    }
  }
  return symbols;
}

} // namespace bsm::lsp
