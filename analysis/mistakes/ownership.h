#pragma once

#include "frontend/games/names/name_index.h"

namespace bsm::games {

/// Whether the word starts with one of the `prefixes` of lint.bsm.
bool isOwned(llvm::StringRef word, const Mod& mod);

/// The prefix, such as `toll_`, that a mod which is checked alone gives its own names; empty if it has none.
std::string findUsualPrefix(const Mod& mod);

} // namespace bsm::games
