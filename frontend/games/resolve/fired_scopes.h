#pragma once

#include "frontend/games/knowledge/knowledge.h"
#include "frontend/project/definitions.h"

namespace bsm::games {

/// An on_action that the engine does not run has the scopes of those that list it.
NameMap<Scopes> findFiredScopes(const Definitions& definitions, const FileStore& store,
                                const Knowledge& knowledge);

} // namespace bsm::games
