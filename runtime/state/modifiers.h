#pragma once

#include "runtime/bundle/bundle.h"
#include "runtime/world/world.h"

namespace bsm {

inline constexpr std::string_view kMultiplierIsTooLarge = "the multiplier makes the modifier too large";

// These two take a World, or what stands in for one in a preview.

/// Nothing if the row lacks the modifier.
std::optional<Fixed> multiplierOn(const auto& world, const ModifierFields& fields, Slot row) {
  if (world.get(fields.end, row) == 0)
    return std::nullopt;
  const uint64_t lessOne = fields.multiplier ? world.get(fields.multiplier, row) : 0;
  return Fixed{static_cast<int64_t>(lessOne + Fixed::kScale)};
}

/// The cells that ActiveModifiers::setEnd() writes.
void writeModifier(auto& world, const ModifierFields& fields, Slot row, int64_t day, Fixed multiplier) {
  // A row that lacks the modifier has it 0 times over.
  const Fixed before = multiplierOn(world, fields, row).value_or(Fixed());
  if (const Fixed after = day == 0 ? Fixed() : multiplier; before != after) {
    for (const ModifierFields::Amount& amount : fields.amounts) {
      const auto scaled = [&](Fixed by) -> uint64_t {
        return fixed::multiply(amount.value, by).value_or(Fixed()).raw;
      };
      // It may wrap round: before a sum that could overflow is read, the code tests whether it has.
      world.set(amount.sum, row, world.get(amount.sum, row) - scaled(before) + scaled(after));
    }
  }
  if (fields.multiplier)
    world.set(fields.multiplier, row, day == 0 ? 0 : static_cast<uint64_t>(multiplier.raw) - Fixed::kScale);
  world.set(fields.end, row, day);
}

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
