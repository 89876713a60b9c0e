#pragma once

#include "runtime/answers.h"
#include "runtime/queries/overlay.h"
#include "runtime/state/moves.h"

namespace bsm {

/// Makes changes to an overlay, and lists those that a player can see. Rows are the overlay's slots.
class Draft {
public:
  explicit Draft(const GameState& state) : world(state.world), state_(state), schema_(state.bundle.schema) {}

  /// At the present depth.
  void note(PreviewLine change);
  RowRef refTo(TableId table, Slot row) const { return {table, world.serialOf(table, row)}; }

  /// Each does nothing where a row is not live.
  void set(FieldId id, Slot row, uint32_t key, int64_t value);
  void setMember(CollectionId list, Slot owner, Slot member, bool isMember);
  /// As ActiveModifiers::setEnd().
  void setModifier(uint32_t modifier, Slot row, int64_t end, Fixed multiplier);
  Slot create(TableId table);
  void destroy(TableId table, Slot row);
  /// For a request that has no fault. False if a field of the group joined would overflow.
  bool move(const MoveRequest& request, std::span<const TraitChange> changes);

  Overlay world;
  std::vector<PreviewLine> changes;
  uint32_t depth = 0;

private:
  /// A new group, with the source's fields but for those of `wanted`.
  Slot split(TableId table, Slot source, std::span<const TraitChange> wanted);

  const GameState& state_;
  const Schema& schema_;
};

} // namespace bsm
