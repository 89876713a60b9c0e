#pragma once

#include "runtime/state/game_state.h"

namespace bsm {

struct TraitChange {
  FieldId trait;
  /// As a column holds it.
  int64_t value = 0;
};

struct MoveRequest {
  /// A table with a population.
  TableId table;
  Slot source = kNoRow;
  Slot place = kNoRow;
  SiteId site;
  /// A whole number.
  int64_t people = 0;
};

inline constexpr std::string_view kSourceIsGone = "the group to move from is not live";
inline constexpr std::string_view kJoinOverflows = "a field of the group joined would overflow";

/// Why a request for other than 0 people is rejected at the call; empty if it is not.
inline std::string_view faultOf(const MoveRequest& request, bool sourceIsLive, bool placeIsLive) {
  if (!sourceIsLive)
    return kSourceIsGone;
  if (!placeIsLive)
    return "the place to move to is empty";
  return request.people < 0 ? "the amount to move is negative" : "";
}
inline std::string_view faultOf(const MoveRequest& request, const GroupFinder& table) {
  return faultOf(request, table.groups.has(request.source), table.places.has(request.place));
}

/// In a group with that cell for its size.
inline int64_t peopleIn(int64_t size) { return std::max<int64_t>(0, Fixed{size}.toInteger()); }

inline int64_t cutFor(Type field, Fixed value) {
  return field.kind == Type::Kind::Int ? fixed::truncate(value).raw : value.raw;
}

/// What `moved` of a group's `size` people take with them, of a field under `sum`.
inline int64_t partThatMoves(Type field, int64_t whole, int64_t moved, int64_t size) {
  return cutFor(field, *fixed::scale(whole, moved, size));
}

/// A field under `average`, when `moved` people who have `brought` join those `there` who have `held`.
inline int64_t joinedAverage(Type field, int64_t brought, int64_t moved, int64_t held, int64_t there) {
  return cutFor(field,
                *fixed::narrow((fixed::Wide{held} * there + fixed::Wide{brought} * moved) / (there + moved)));
}

/// Requests that wait for the end of the systems.
class MoveQueue {
public:
  [[gnu::always_inline]] void add(const MoveRequest& request, std::span<const TraitChange> traits) {
    if (!traits.empty())
      traits_.insert(traits_.end(), traits.begin(), traits.end());
    entries_.emplace_back() = {request, traits_.size()};
  }
  size_t size() const { return entries_.size(); }
  bool hasTraits() const { return !traits_.empty(); }
  /// Drops all but the first `size`.
  void truncate(size_t size) {
    entries_.resize(size);
    traits_.resize(firstTrait(size));
  }

  const MoveRequest& request(size_t position) const { return entries_[position].request; }
  std::span<const TraitChange> traits(size_t position) const {
    return {traits_.begin() + firstTrait(position), traits_.begin() + entries_[position].traitsEnd};
  }

private:
  struct Entry {
    MoveRequest request;
    size_t traitsEnd = 0;
  };

  size_t firstTrait(size_t position) const { return position == 0 ? 0 : entries_[position - 1].traitsEnd; }

  std::vector<Entry> entries_;
  std::vector<TraitChange> traits_;
};

/// Applies requests that were accepted, in order, and adds their people and shortfall to the journal's
/// totals.
void applyMoves(GameState& state, Journal& journal, std::span<const MoveQueue> queues);

} // namespace bsm
