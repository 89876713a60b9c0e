#include "cli/lsp/features.h"
#include "cli/lsp/names.h"
#include "frontend/project/declarations.h"

#include <llvm/ADT/DenseMap.h>

namespace bsm::lsp {
namespace {

constexpr size_t kMostWorkspaceSymbols = 500;

class Outliner {
public:
  explicit Outliner(File& file) : file_(file), tree_(file.tree()) {
    for (const Occurrence& found : file.inspection().occurrences)
      if (found.declares && found.symbol.kind != Symbol::Kind::SavedName)
        declared_[found.range.end] = &found;
  }

  /// Entries that declare something, and at the top level all blocks.
  void addChildren(const SyntaxNode& parent, Json& symbols) {
    for (const SyntaxNode& node : parent.children()) {
      const SyntaxNode* id = findEntry(tree_, node, "id");
      const Occurrence* declared = declared_.lookup(tree_.keyRange(node).end);
      declared = declared || !id ? declared : declared_.lookup(id->valueEnd);
      const llvm::StringRef key = tree_.key(node);
      if (!declared && (&parent != &tree_.root() || !node.isBlock() || key.trim().empty())) {
        addChildren(node, symbols);
        continue;
      }
      const KindInfo& info = infoOf(declared ? declared->symbol.kind : Symbol::Kind::Polled);
      Json symbol{{"name", declared ? declared->symbol.name : key.str()},
                  {"detail", declared ? info.noun : ""},
                  {"kind", info.symbolKind},
                  {"selectionRange", file_.locator.range(declared ? declared->range : tree_.keyRange(node))},
                  {"range", file_.locator.range(tree_.wholeRange(node))},
                  {"children", Json::array()}};
      addChildren(node, symbol["children"]);
      symbols.push_back(std::move(symbol));
    }
  }

private:
  File& file_;
  const SyntaxTree& tree_;
  /// By where the name ends, since a key may have a prefix.
  llvm::DenseMap<uint32_t, const Occurrence*> declared_;
};

} // namespace

Json documentSymbols(const Request& request) {
  File file = request.file();
  Json symbols = Json::array();
  Outliner(file).addChildren(file.tree().root(), symbols);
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
      forEachDeclaration(project, [&](const Symbol& symbol, SourceRange range) {
        const bool matches =
            whole ? llvm::StringRef(symbol.name).contains_insensitive(query) : resembles(symbol.name, query);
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
