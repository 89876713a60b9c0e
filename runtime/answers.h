#pragma once

// What a game answers when it is asked. A value is logical: a row is its serial, or Setup::kEmptyLink.

#include "runtime/report.h"

#include <llvm/ADT/SmallVector.h>

namespace bsm {

/// How one statement of a condition or formula came out.
struct ExplainedStep {
  /// A value that the statement used, other than a literal.
  struct Operand {
    PointId point;
    /// Nothing if its path was empty.
    std::optional<TypedValue> value;
  };
  PointId point;
  /// The steps inside a step follow it, one deeper.
  uint32_t depth = 0;
  TypedValue row;
  /// A marker for a test, and otherwise the running number. Nothing if a script error stopped it.
  std::optional<TypedValue> result;
  llvm::SmallVector<Operand, 2> operands;
  /// Indexes Bundle::modifiers, if this is no statement but one of the modifiers behind a sum that the step
  /// above has read. `result` is then its share.
  std::optional<uint32_t> modifier;
  /// In the game's language; empty if it has none.
  std::string desc;

  bool hasFailed() const { return result == TypedValue{{Type::Kind::Bool}, 0}; }
};

using Explanation = std::vector<ExplainedStep>;

/// What a query or a probe gave.
struct Evaluation {
  /// A formula's Fixed::raw, or a condition's 0 or 1. Nothing if it stopped on an error.
  std::optional<int64_t> value;
  std::vector<ScriptError> errors;
  /// If they were asked for.
  Explanation steps;
  /// There were too many steps to keep, so only the first are there.
  bool isCutShort = false;
};

/// Whether a command would pass, and if not, why.
struct Judgement {
  CommandResult result = CommandResult::Ok;
  /// Empty for Ok.
  std::string reason;
  /// Of its trigger, if that was tested.
  Explanation steps;
  /// The position of the step that `reason` names.
  std::optional<size_t> culprit;
};

struct WaitingEvent {
  struct Choice {
    /// It points into the bundle.
    std::string_view name;
    bool isAvailable = true;
    std::string text;
  };
  struct Name {
    /// Indexes Bundle::savedNames.
    uint32_t name = 0;
    TypedValue value;
  };
  uint64_t id = 0;
  EntryId event;
  /// The one that chooses, and the one that the event runs on.
  TypedValue country;
  RowRef row;
  int64_t timeoutDay = 0;
  std::vector<Name> saved;
  /// Nothing where the event has none.
  std::optional<std::string> title;
  std::optional<std::string> desc;
  /// One for each of the event's options.
  std::vector<Choice> choices;

  std::vector<std::string_view> availableOptions() const {
    std::vector<std::string_view> names;
    for (const Choice& choice : choices)
      if (choice.isAvailable)
        names.push_back(choice.name);
    return names;
  }
};

struct PreviewLine {
  enum class Kind : uint8_t {
    /// Field `index` of `row`, at `key` if it is keyed, goes from `before` to `after`.
    Field,
    /// List `index` of `row` gains or loses the row `after`.
    Join,
    Leave,
    /// `row` gets modifier `index` for `days`, or with 0 for good, times `after`; or loses it.
    AddModifier,
    RemoveModifier,
    Create,
    Destroy,
    /// `after` people leave the group `row` for the place `key`. What that changes is inside it.
    Move,
    /// Entry point `index` runs on `row` in `days`.
    Timer,
    /// Event `index` on `row` waits for the country `after`, for `days` at most.
    Ask,
    /// What is inside it happens with a chance of `after` percent. What follows takes it not to have.
    Chance,
    /// A number from `before` to `after` is drawn. What follows takes the one in the middle.
    Draw,
  };
  Kind kind = Kind::Field;
  RowRef row;
  uint32_t index = 0;
  TypedValue before;
  TypedValue after;
  std::optional<TypedValue> key;
  int64_t days = 0;
  /// The changes inside a change follow it, one deeper.
  uint32_t depth = 0;
};

/// What an effect would change, in order.
struct Preview {
  std::vector<PreviewLine> changes;
  /// Those that it would meet. One that stops it ends the changes, or those of its chance.
  std::vector<ScriptError> errors;
  /// There is more than a preview shows.
  bool isCutShort = false;
};

} // namespace bsm
