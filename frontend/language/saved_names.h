#pragma once

#include "frontend/project/definitions.h"

#include <llvm/ADT/SmallVector.h>

namespace bsm {

/// The type that a saved name has at some point of a rule.
struct SavedType {
  enum class Source : uint8_t {
    /// The rule saves it further on, and may come round again in a loop.
    Later,
    /// It came with the event or action.
    Arrived,
    Saved,
  };
  Type type;
  /// A second type, if it can have two here.
  std::optional<Type> other;
  Source source = Source::Saved;

  auto operator<=>(const SavedType&) const = default;
};

/// The types of the names that are tracked, in order of id; see SavedNames. Most have none, and few have two.
class SavedTypes : public llvm::SmallVector<std::pair<SavedNameId, SavedType>, 1> {
public:
  /// Null if the name has none.
  const SavedType* find(SavedNameId name) const;
  /// The name's type, which is `type` if it had none.
  SavedType& add(SavedNameId name, const SavedType& type);
  void set(SavedNameId name, const SavedType& type) { add(name, type) = type; }
  void forget(SavedNameId name);
};

/// Adds to `into` what holds after another way to the same point, and says whether it changed.
bool join(SavedTypes& into, const SavedTypes& other);

/// Infers the types of `scope:` names over several passes through a project.
///
/// Most names have one type wherever they are saved, and that is their type wherever they are used. Only a
/// name with several, which is read where no `let` gives it, is *tracked*: followed through each rule, into
/// what it fires, and back.
class SavedNames {
public:
  /// What the whole project says of a name so far.
  struct Fact {
    bool saved = false;
    /// Something other than a `let` gives it.
    bool isKept = false;
    /// Nothing while it is saved only on rows of unknown tables.
    std::optional<Type> type;

    bool operator==(const Fact&) const = default;
  };

  explicit SavedNames(Program& program) : names_(program.savedNames) {}

  SavedNameId intern(llvm::StringRef name);
  /// Forgets all but the ids.
  void startCheck();
  /// Whether something was learnt after it was asked for, so that another pass is needed.
  bool finishPass();
  /// Goes back to what was known as the last pass began.
  void returnToLastPass();

  // These set the answers for a rehearsal. Afterwards a check must start, or return to its last pass.
  void assumeFact(SavedNameId name, const Fact& fact) { states_[name].fact = fact; }
  void assumeTracked(SavedNameId name, bool tracked) { states_[name].tracked = tracked; }
  void assumeStart(DefinitionId entry, const SavedTypes& names) { addFlow(entry) = {names}; }
  void assumeSavedBy(DefinitionId entry, const SavedTypes& names) { addFlow(entry).leaving = names; }

  Fact ask(SavedNameId name);
  void noteSave(SavedNameId name, std::optional<Type> type, bool isLet);
  bool isTracked(SavedNameId name) const { return states_[name].tracked; }
  bool isSaved(SavedNameId name) const { return states_[name].fact.saved; }

  /// For an editor: its type where it was first saved, if it is known.
  std::optional<Type> typeOf(llvm::StringRef name) const {
    const SavedNameId id = ids_.lookup(name);
    return id ? states_[id].fact.type : std::nullopt;
  }

  /// An event or action is fired with these names.
  void noteArrival(DefinitionId entry, const SavedTypes& names);
  /// An event or action ends with these names.
  void noteDeparture(DefinitionId entry, const SavedTypes& names);
  SavedTypes atStartOf(DefinitionId entry) const;
  /// What an event or action that is fired at once leaves for its caller.
  const SavedTypes& savedBy(DefinitionId entry) const { return flowOf(entry).leaving; }
  /// The events and actions whose arriving names have changed since this was last called.
  std::vector<DefinitionId> takeChangedArrivals() { return std::exchange(changedArrivals_, {}); }

private:
  struct State {
    Fact fact;
    bool asked = false;
    bool severalTypes = false;
    bool tracked = false;
  };

  /// Of an event or action.
  struct Flow {
    SavedTypes arriving;
    SavedTypes leaving;
  };

  struct PassStart {
    IdVector<SavedNameId, State> states;
    std::vector<Flow> flows;
    unsigned passesForDepartures = 0;
  };

  const Flow& flowOf(DefinitionId entry) const;
  Flow& addFlow(DefinitionId entry);

  IdVector<SavedNameId, std::string>& names_;
  llvm::StringMap<SavedNameId> ids_;
  IdVector<SavedNameId, State> states_;
  /// Empty while no name is tracked, and no longer than it needs to be.
  std::vector<Flow> flows_;
  std::vector<DefinitionId> changedArrivals_;
  bool answerChanged_ = false;
  bool departureChanged_ = false;
  unsigned passesForDepartures_ = 0;
  PassStart lastPass_;
};

} // namespace bsm
