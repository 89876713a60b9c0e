#pragma once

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
  const NameIndex* names = nullptr;

  /// Each thread needs its own.
  Resolver resolver() const {
    return {knowledge, shared, [this](llvm::StringRef name, Content content, FileId from) {
              return definitions.find(name, content, from);
            }};
  }
};

} // namespace bsm::games
