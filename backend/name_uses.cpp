#include "backend/name_uses.h"

#include "frontend/rules/touch.h"

namespace bsm {

bool keepsToLet(const Node& node) {
  const Path* path = pathOf(node);
  const auto* read = node.as<node::ReadSaved>();
  return node.as<node::Let>() || (path && path->isLet) || (read && read->isLet);
}

NameUses::Use NameUses::of(RuleId id, SavedNameId name) {
  if (const auto known = withCalls_.find({id, name}); known != withCalls_.end())
    return known->second;
  const Rule& rule = program_.rule(id);
  search(id);
  Use use = rule.fires.empty() ? own_.lookup({id, name}) : Use::Saves;
  for (const RuleId callee : rule.calls)
    use = std::max(use, of(callee, name));
  return withCalls_[{id, name}] = use;
}

void NameUses::search(RuleId rule) {
  if (!searched_.insert(rule).second)
    return;
  forEachNode(program_.rule(rule), [&](const Node& node) {
    if (keepsToLet(node))
      return;
    forEachTouch(program_.schema, node, {}, [&](Touch touch) {
      if (touch.part != Touch::Part::SavedName)
        return;
      Use& use = own_[{rule, SavedNameId(touch.index)}];
      use = std::max(use, touch.changes() ? Use::Saves : Use::Reads);
    });
  });
}

} // namespace bsm
