#include "frontend/games/resolve/fired_scopes.h"

namespace bsm::games {

NameMap<Scopes> findFiredScopes(const Definitions& definitions, const FileStore& store,
                                const Knowledge& knowledge) {
  std::vector<std::pair<DefinitionId, Scopes>> pending;
  for (const DefinitionId id : definitions.inLoadOrder)
    if (definitions[id].content == Content::Action)
      if (const Scopes kinds = knowledge.scopeOfAction(definitions[id].name); kinds.any())
        pending.emplace_back(id, kinds);

  NameMap<Scopes> fired;
  const auto fire = [&](llvm::StringRef name, Scopes kinds) {
    const DefinitionId id = definitions.find(name, Content::Action, {});
    if (!id || knowledge.scopeOfAction(name).any())
      return;
    if (Scopes& known = fired[Name(name)]; (kinds & ~known).any())
      pending.emplace_back(id, known |= kinds);
  };
  while (!pending.empty()) {
    const auto [id, kinds] = pending.back();
    pending.pop_back();
    for (const Declaration* part : definitions[id].parts) {
      const SyntaxTree& tree = store[part->file].tree;
      for (const SyntaxNode& list : part->node->children())
        if (const CostWords::Parts parts = knowledge.profile.costWords.partsOf(tree.key(list));
            parts.has(CostWords::Part::Actions) || parts.has(CostWords::Part::DrawnActions))
          for (const SyntaxNode& name : list.children())
            if (name.isScalar())
              fire(tree.value(name), kinds);
    }
  }
  return fired;
}

} // namespace bsm::games
