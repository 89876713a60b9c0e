#pragma once

#include "frontend/games/resolve/statement.h"

namespace bsm::games {

/// Finds a profile's tables, links and iterators for what the resolver has found.
class World {
public:
  /// Gives `schema` the profile's world, with the sizes that the project asks for.
  World(const Project& project, Schema& made);

  /// None unless the scope is of one kind, and the profile has a table for that.
  TableId tableOf(const Scope& scope) const;
  static Scopes scopesOf(TableId table);
  /// None if the profile does not know it.
  FieldId link(llvm::StringRef name) const { return links_.lookup(Name(name)); }
  bool hasCollection(llvm::StringRef name) const { return collections_.contains(Name(name)); }
  /// What `every_NAME` walks from a row of `owner`.
  CollectionId collection(llvm::StringRef name, TableId owner) const;

  const Schema& schema;

private:
  TableId unknownTable_;
  CollectionId unknownCollection_;
  NameMap<FieldId> links_;
  NameMap<llvm::SmallVector<CollectionId, 1>> collections_;
};

} // namespace bsm::games
