#pragma once

// What several rules ask of a statement.

#include "analysis/mistakes/mistake.h"

namespace bsm::games {

/// "trigger" or "effect".
std::string_view nounOf(Holds role);

/// Whether it stands among triggers or effects, and nothing that is known of the game says that it may.
bool isStrangeStatement(const Statement& statement, const Knowledge& knowledge);

/// Whether the profile, a word such as `limit`, or many of the game's blocks say what belongs here. A few
/// blocks can mislead: `prerequisites = { OR = { tech_a tech_b } }` holds no triggers.
bool hasCertainRole(const Statement& statement, const Knowledge& knowledge);

/// The other role, if the word is known to be a statement of that.
std::optional<Holds> otherRoleOf(const Statement& statement, const Report& report);

/// The entry whose value names the event that a statement fires; null if it fires none.
const Statement* firedEvent(const Statement& fire, const Report& report);

/// Whether the game has the key, or the mod has it too often for a slip.
bool isUsual(const Key* key, const Knowledge& knowledge);

/// Whether blocks of this shape so seldom have a new key that one is worth a warning.
bool isSettled(const Shape& shape);

/// Whether the game is loaded, and has this many uses of a place.
bool isWellKnown(uint32_t uses, const Report& report);

/// Whether the word is spelt as a name is, and is no prose or formula.
bool isPlainName(llvm::StringRef word);

} // namespace bsm::games
