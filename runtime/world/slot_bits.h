#pragma once

#include "runtime/world/row_set.h"

#include <array>

namespace bsm {

/// A set of slots that finds its next member in constant time, however far away that is.
class SlotBits {
public:
  static constexpr Slot kNone = UINT32_MAX;

  /// Makes room for the slots below `count`. Members must be among them.
  void resize(size_t count);
  void insert(Slot slot);
  void erase(Slot slot);
  /// The first member from `slot` on, or kNone.
  Slot firstFrom(Slot slot) const;

private:
  /// The first has a bit for each slot, and each other a bit for each word of the one before that is not 0.
  std::array<std::vector<uint64_t>, 6> levels_;
};

} // namespace bsm
