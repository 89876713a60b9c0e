#pragma once

#include "frontend/games/resolve/expander.h"
#include "frontend/project/definitions.h"

namespace bsm::games {

/// When the game runs an event, on_action or polled block; null if the profile does not say.
const Profile::Timing* timingOf(const Profile& profile, const Definition& definition);

/// The timing as a definition's `keys` vary it. `unseenCategory` is its category, if no loaded file defines
/// that.
Schedule scheduleOf(Expander& expander, const Profile::Timing& timing, llvm::ArrayRef<Entry> keys,
                    llvm::StringRef unseenCategory, const Schema& schema);

/// The first with this key, in any letter case, or null.
const Entry* findKey(llvm::ArrayRef<Entry> keys, llvm::StringRef key);

} // namespace bsm::games
