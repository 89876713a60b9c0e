#include "frontend/games/cost/world.h"

namespace bsm::games {

World::World(const Project& project, Schema& made)
    : schema(made), unknownTable_(project.profile->unknownTable) {
  made = project.profile->schema;
  for (const FieldId id : made.fields.ids())
    links_.try_emplace(Name(made.fields[id].name), id);
  for (const CollectionId id : made.collections.ids())
    collections_[Name(made.collections[id].name)].push_back(id);
  unknownCollection_ = made.collections.add({.kind = Collection::Kind::List, .members = unknownTable_});
}

TableId World::tableOf(const Scope& scope) const {
  if (scope.kinds.count() != 1)
    return {};
  for (const TableId table : schema.tables.ids() | std::views::take(scope.kinds.size()))
    if (scope.kinds[table.index] && table != unknownTable_)
      return table;
  return {};
}

Scopes World::scopesOf(TableId table) {
  return table.index < kAnyScope.size() ? Scopes().set(table.index) : kAnyScope;
}

CollectionId World::collection(llvm::StringRef name, TableId owner) const {
  auto named = collections_.find(Name(name));
  // The longest pattern wins: `state_in_*`.
  for (size_t end = name.rfind('_'); named == collections_.end() && end != llvm::StringRef::npos;
       end = name.rfind('_', end))
    named = collections_.find(Name(name.take_front(end + 1).str() + '*'));
  if (named == collections_.end())
    return unknownCollection_;
  for (const CollectionId id : named->second)
    if (const TableId wanted = schema.collections[id].owner; !wanted || wanted == owner)
      return id;
  return named->second.front();
}

} // namespace bsm::games
