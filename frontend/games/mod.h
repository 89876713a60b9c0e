#pragma once

#include "frontend/games/resolve/fired_scopes.h"
#include "frontend/games/resolve/resolver.h"

namespace bsm::games {

class NameIndex;

/// A mod of an existing game, with all that lies beneath it. It holds from one check until the next edit.
struct Mod {
  const Project& project;
  const FileStore& store;
  const Definitions& definitions;
  const Knowledge& knowledge;
  SharedText shared{project, store};
  NameMap<Scopes> firedScopes = findFiredScopes(definitions, store, knowledge);
  const NameIndex* names = nullptr;

  /// Each thread needs its own.
  Resolver resolver() const {
    Resolver resolver(knowledge, shared, [this](llvm::StringRef name, Content content, FileId from) {
      return definitions.find(name, content, from);
    });
    resolver.firedScopes = &firedScopes;
    return resolver;
  }
};

} // namespace bsm::games
