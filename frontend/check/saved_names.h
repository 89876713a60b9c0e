#pragma once

#include "frontend/project/definitions.h"

#include <map>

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

/// Holds only the names that are tracked; see SavedNames.
using SavedTypes = std::map<SavedNameId, SavedType>;

/// Adds to `into` what holds after another way to the same point, and says whether it changed.
bool join(SavedTypes& into, const SavedTypes& other);

/// Infers the types of `scope:` names over several passes through a project.
///
/// Most names have one type wherever they are saved, and that is their type wherever they are used. Only a
/// name with several is *tracked*: followed through each rule, into what it fires, and back.
class SavedNames {
public:
  /// What the whole project says of a name so far.
  struct Fact {
    bool saved = false;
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

  Fact ask(SavedNameId name);
  void noteSave(SavedNameId name, std::optional<Type> type);
  bool isTracked(SavedNameId name) const { return states_[name].tracked; }
  bool tracksAny() const { return tracksAny_; }
  bool isSaved(SavedNameId name) const { return states_[name].fact.saved; }

  /// For an editor: its type where it was first saved, if it is known.
  std::optional<Type> typeOf(llvm::StringRef name) const {
    const SavedNameId id = ids_.lookup(name);
    return id ? states_[id].fact.type : std::nullopt;
  }

  /// An event or action is fired with these names.
  void noteArrival(DefinitionId entry, const SavedTypes& names);
  /// An event or action ends with these names.
  void noteDeparture(DefinitionId entry, SavedTypes names);
  SavedTypes atStartOf(DefinitionId entry) const;
  /// What an event or action that is fired at once leaves for its caller.
  SavedTypes savedBy(DefinitionId entry) const { return departures_.lookup(entry); }
  /// The events and actions whose arriving names have changed since this was last called.
  std::vector<DefinitionId> takeChangedArrivals() { return std::exchange(changedArrivals_, {}); }

private:
  struct State {
    Fact fact;
    bool asked = false;
    bool severalTypes = false;
    bool tracked = false;
  };

  IdVector<SavedNameId, std::string>& names_;
  llvm::StringMap<SavedNameId> ids_;
  IdVector<SavedNameId, State> states_;
  llvm::DenseMap<DefinitionId, SavedTypes> arrivals_;
  llvm::DenseMap<DefinitionId, SavedTypes> departures_;
  std::vector<DefinitionId> changedArrivals_;
  bool tracksAny_ = false;
  bool answerChanged_ = false;
  bool departureChanged_ = false;
  unsigned passesForDepartures_ = 0;
};

} // namespace bsm
