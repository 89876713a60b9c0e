#include "frontend/language/saved_names.h"

namespace bsm {
namespace {

/// Each pass carries a saved name one level back up a chain of fires. Chains are short unless they are rings.
constexpr unsigned kMostPassesForDepartures = 16;

SavedTypes relabel(SavedTypes names, SavedType::Source least, SavedType::Source source) {
  llvm::erase_if(names, [&](const auto& entry) { return entry.second.source < least; });
  for (auto& [name, saved] : names)
    saved.source = source;
  return names;
}

} // namespace

const SavedType* SavedTypes::find(SavedNameId name) const {
  const auto* found = std::ranges::lower_bound(*this, name, {}, &value_type::first);
  return found != end() && found->first == name ? &found->second : nullptr;
}

SavedType& SavedTypes::add(SavedNameId name, const SavedType& type) {
  auto* place = std::ranges::lower_bound(*this, name, {}, &value_type::first);
  return (place != end() && place->first == name ? place : insert(place, {name, type}))->second;
}

void SavedTypes::forget(SavedNameId name) {
  llvm::erase_if(*this, [&](const value_type& entry) { return entry.first == name; });
}

bool join(SavedTypes& into, const SavedTypes& other) {
  bool changed = false;
  for (const auto& [name, added] : other) {
    const bool isNew = !into.find(name);
    SavedType& saved = into.add(name, added);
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
  lastPass_ = {};
  returnToLastPass();
}

void SavedNames::returnToLastPass() {
  states_ = lastPass_.states;
  states_.resize(names_.size());
  flows_ = lastPass_.flows;
  passesForDepartures_ = lastPass_.passesForDepartures;
  changedArrivals_.clear();
  answerChanged_ = departureChanged_ = false;
}

bool SavedNames::finishPass() {
  bool again = std::exchange(answerChanged_, false);
  if (std::exchange(departureChanged_, false))
    again |= ++passesForDepartures_ < kMostPassesForDepartures;
  for (State& state : states_) {
    if (std::exchange(state.asked, false) && state.severalTypes && !state.tracked) {
      again = state.tracked = true;
      // They were worked out with this name's first type, which may have been the wrong one.
      flows_.clear();
    }
  }
  if (again)
    lastPass_ = {states_, flows_, passesForDepartures_};
  return again;
}

SavedNames::Fact SavedNames::ask(SavedNameId name) {
  states_[name].asked = true;
  return states_[name].fact;
}

void SavedNames::noteSave(SavedNameId name, std::optional<Type> type, bool isLet) {
  State& state = states_[name];
  const Fact fact{true, state.fact.isKept || !isLet, state.fact.type ? state.fact.type : type};
  answerChanged_ |= state.asked && fact != state.fact;
  state.fact = fact;
  state.severalTypes |= type && type != fact.type;
}

void SavedNames::noteArrival(DefinitionId entry, const SavedTypes& names) {
  if (!names.empty() &&
      join(addFlow(entry).arriving, relabel(names, SavedType::Source::Arrived, SavedType::Source::Arrived)))
    changedArrivals_.push_back(entry);
}

void SavedNames::noteDeparture(DefinitionId entry, const SavedTypes& names) {
  SavedTypes leaving = relabel(names, SavedType::Source::Saved, SavedType::Source::Saved);
  if (leaving == savedBy(entry))
    return;
  addFlow(entry).leaving = std::move(leaving);
  departureChanged_ = true;
}

SavedTypes SavedNames::atStartOf(DefinitionId entry) const {
  SavedTypes names = flowOf(entry).arriving;
  for (const auto& [name, saved] : savedBy(entry))
    names.add(name, {saved.type, saved.other, SavedType::Source::Later});
  return names;
}

const SavedNames::Flow& SavedNames::flowOf(DefinitionId entry) const {
  static const Flow kNone;
  return entry.index < flows_.size() ? flows_[entry.index] : kNone;
}

SavedNames::Flow& SavedNames::addFlow(DefinitionId entry) {
  flows_.resize(std::max<size_t>(flows_.size(), entry.index + 1));
  return flows_[entry.index];
}

} // namespace bsm
