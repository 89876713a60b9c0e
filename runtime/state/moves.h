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

/// Why a request for other than 0 people is rejected at the call; empty if it is not.
inline std::string_view faultOf(const MoveRequest& request, const GroupFinder& table) {
  if (!table.groups.has(request.source))
    return kSourceIsGone;
  if (!table.places.has(request.place))
    return "the place to move to is empty";
  return request.people < 0 ? "the amount to move is negative" : "";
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
