#pragma once

#include "runtime/bundle/bundle.h"
#include "runtime/world/world.h"

namespace bsm {

/// Adds modifiers to rows and ends them. All of their state is in the world's hidden fields.
class ActiveModifiers {
public:
  static constexpr int64_t kForever = INT64_MAX;

  ActiveModifiers(const Bundle& bundle, World& world);

  /// Sets the day at whose start the modifier ends; 0 removes it. It does not stack.
  /// It must be that canScale().
  void setEnd(size_t modifier, Slot row, int64_t day, Fixed multiplier = Fixed::whole(1));
  /// False if an amount would be so large that it, or the sum of its key, could overflow.
  bool canScale(size_t modifier, Fixed multiplier) const;
  void expire(int64_t today);
  /// For a world that has been cleared.
  void clear() { firstEnd_.assign(firstEnd_.size(), 0); }

private:
  const std::vector<ModifierFields>& modifiers_;
  World& world_;
  /// For each modifier, a day before which it ends on no row.
  std::vector<int64_t> firstEnd_;
  /// For each key's sum, how much larger a multiplier may make an amount: all that the amounts leave of the
  /// range of a number, shared equally among those that can be scaled.
  llvm::DenseMap<FieldId, int64_t> headroom_;
};

} // namespace bsm
