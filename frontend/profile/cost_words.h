#pragma once

#include <llvm/ADT/StringMap.h>

#include <optional>

namespace bsm {

class EntryReader;
class KeyedBlock;

/// The keys of events, on_actions and statements that tell what runs, and when. docs/profiles.md has them.
struct CostWords {
  enum class Part : uint8_t {
    Trigger,
    Effect,
    Option,
    OptionWeight,
    NotPolled,
    Once,
    Cooldown,
    MeanTime,
    Inherits,
    Events,
    Actions,
    DrawnEvents,
    DrawnActions,
    DrawChance,
    Delay,
    EventName,
    ActionName,
    FlagName,
  };

  std::optional<Part> partOf(llvm::StringRef key) const;
  /// The days in one of a unit of time; 0 for any other key.
  double daysIn(llvm::StringRef key) const;

  /// By key, in lower case.
  llvm::StringMap<Part> parts;
  llvm::StringMap<double> units;
  /// Every `effect` of an on_action runs, and not only the last.
  bool mergesEffects = false;
};

/// Adds the words that `words` does not have yet.
void takeCostWords(EntryReader& in, KeyedBlock& keys, CostWords& words);

} // namespace bsm
