#pragma once

#include "runtime/state/game_state.h"

namespace bsm {

/// What a command comes to, short of running any script.
struct Ruling {
  enum class Kind : uint8_t { ChooseCountry, Observe, EnableIronman, ChooseOption, Declared };

  CommandResult result = CommandResult::Ok;
  /// Why it is refused. The rest holds only if it is not.
  std::string reason;
  Kind kind = Kind::Declared;
  /// The serial of the country that is chosen.
  uint64_t country = 0;
  /// The sequence number of the event that is answered.
  uint64_t waiting = 0;

  // What an option or a declared command runs. An export of wasm has no functions.
  EntryId entry;
  Slot row = kWorldRow;
  llvm::SmallVector<SavedValue, 4> saved;
  FunctionId trigger;
  FunctionId traced;
  FunctionId effect;
};

/// The names of the commands that every game has, by Ruling::Kind.
inline constexpr std::array<std::string_view, 4> kBuiltInCommands{"choose_country", "observe",
                                                                  "enable_ironman", "choose_option"};

/// The reason that is given where the test at fault is not known.
inline constexpr std::string_view kTriggerFails = "its trigger does not hold";

/// Checks all of a command but its trigger, and changes nothing.
Ruling ruleOn(GameState& state, const Command& command);

} // namespace bsm
