#include "frontend/check/saved_names.h"

namespace bsm {
namespace {

/// Each pass carries a saved name one level back up a chain of fires. Chains are short unless they are rings.
constexpr unsigned kMostPassesForDepartures = 16;

SavedTypes relabel(SavedTypes names, SavedType::Source least, SavedType::Source source) {
  std::erase_if(names, [&](const auto& entry) { return entry.second.source < least; });
  for (auto& [name, saved] : names)
    saved.source = source;
  return names;
}

} // namespace

bool join(SavedTypes& into, const SavedTypes& other) {
  bool changed = false;
  for (const auto& [name, added] : other) {
    const auto [entry, isNew] = into.try_emplace(name, added);
    SavedType& saved = entry->second;
    const SavedType before = saved;
    if (saved.source == SavedType::Source::Later) {
      saved = added;
    } else if (added.source != SavedType::Source::Later) {
      if (!saved.other)
        saved.other = added.type != saved.type ? added.type : added.other;
      saved.source = std::max(saved.source, added.source);
    }
    changed |= isNew || saved != before;
  }
  return changed;
}

SavedNameId SavedNames::intern(llvm::StringRef name) {
  SavedNameId& id = ids_[name];
  if (!id) {
    id = names_.add(name.str());
    states_.emplace_back();
  }
  return id;
}

void SavedNames::startCheck() {
  std::ranges::fill(states_, State());
  arrivals_.clear();
  departures_.clear();
  tracksAny_ = false;
  passesForDepartures_ = 0;
}

bool SavedNames::finishPass() {
  bool again = std::exchange(answerChanged_, false);
  if (std::exchange(departureChanged_, false))
    again |= ++passesForDepartures_ < kMostPassesForDepartures;
  for (State& state : states_) {
    state.asked = false;
    if (state.severalTypes && !state.tracked) {
      again = tracksAny_ = state.tracked = true;
      // They were worked out with this name's first type, which may have been the wrong one.
      arrivals_.clear();
      departures_.clear();
    }
  }
  return again;
}

SavedNames::Fact SavedNames::ask(SavedNameId name) {
  states_[name].asked = true;
  return states_[name].fact;
}

void SavedNames::noteSave(SavedNameId name, std::optional<Type> type) {
  State& state = states_[name];
  const Fact fact{true, state.fact.type ? state.fact.type : type};
  answerChanged_ |= state.asked && fact != state.fact;
  state.fact = fact;
  state.severalTypes |= type && type != fact.type;
}

void SavedNames::noteArrival(DefinitionId entry, const SavedTypes& names) {
  if (!names.empty() &&
      join(arrivals_[entry], relabel(names, SavedType::Source::Arrived, SavedType::Source::Arrived)))
    changedArrivals_.push_back(entry);
}

void SavedNames::noteDeparture(DefinitionId entry, SavedTypes names) {
  if (!tracksAny_)
    return;
  names = relabel(std::move(names), SavedType::Source::Saved, SavedType::Source::Saved);
  departureChanged_ |= std::exchange(departures_[entry], names) != names;
}

SavedTypes SavedNames::atStartOf(DefinitionId entry) const {
  SavedTypes names = arrivals_.lookup(entry);
  names.merge(relabel(savedBy(entry), SavedType::Source::Saved, SavedType::Source::Later));
  return names;
}

} // namespace bsm
