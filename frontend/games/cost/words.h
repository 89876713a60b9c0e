#pragma once

#include "frontend/games/resolve/statement.h"

namespace bsm::games {

/// What the profile says that a statement does, or null. Games mix roles freely: they have `if` among
/// triggers, and triggers in values.
inline const Word* wordOf(const Statement& statement) {
  const Word* word = statement.term->word;
  return word && word->roles != 0 && !statement.keyUnresolved && statement.node->op <= Operator::Equal
             ? word
             : nullptr;
}

/// By a hash, so that threads need share no table of names.
inline SavedNameId savedName(llvm::StringRef name) {
  constexpr uint64_t kNames = 1U << 28;
  return SavedNameId(Name(name).hash % kNames);
}

/// A part of an `if`, among triggers or among effects.
enum class Arm : uint8_t { None, If, ElseIf, Else };

inline Arm armOf(const Statement& statement) {
  const Word* word = wordOf(statement);
  const auto is = [&](auto... keywords) { return word && ((word->keyword == keywords) || ...); };
  if (is(Keyword::If, Keyword::TriggerIf))
    return Arm::If;
  if (is(Keyword::ElseIf, Keyword::TriggerElseIf))
    return Arm::ElseIf;
  return is(Keyword::Else, Keyword::TriggerElse) ? Arm::Else : Arm::None;
}

} // namespace bsm::games
