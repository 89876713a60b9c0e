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
std::string_view faultOf(const MoveRequest& request, const World& world);

/// Requests that wait for the end of the systems.
class MoveQueue {
public:
  void add(const MoveRequest& request, std::span<const TraitChange> traits);
  size_t size() const { return requests_.size(); }
  /// Drops all but the first `size`.
  void truncate(size_t size);

  const MoveRequest& request(size_t position) const { return requests_[position]; }
  std::span<const TraitChange> traits(size_t position) const;

private:
  std::vector<MoveRequest> requests_;
  std::vector<size_t> traitStarts_{0};
  std::vector<TraitChange> traits_;
};

/// Applies a request that was accepted, and adds its people and shortfall to the journal's totals.
void applyMove(GameState& state, Journal& journal, const MoveRequest& request,
               std::span<const TraitChange> traits);
/// The same for each request in order.
void applyMoves(GameState& state, Journal& journal, std::span<const MoveQueue> queues);

} // namespace bsm
