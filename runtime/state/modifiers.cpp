#include "runtime/state/modifiers.h"

#include <map>

namespace bsm {
namespace {

fixed::Wide sizeOfAmount(Fixed amount) { return amount.raw < 0 ? -fixed::Wide{amount.raw} : amount.raw; }

} // namespace

ActiveModifiers::ActiveModifiers(const Bundle& bundle, World& world)
    : modifiers_(bundle.modifiers), world_(world), firstEnd_(modifiers_.size()) {
  struct Key {
    fixed::Wide reach = 0;
    int64_t scalable = 0;
  };
  std::map<FieldId, Key> keys;
  for (const ModifierFields& modifier : modifiers_) {
    for (const auto& [sum, value] : modifier.amounts) {
      keys[sum].reach += sizeOfAmount(value);
      keys[sum].scalable += modifier.multiplier ? 1 : 0;
    }
  }
  for (const auto& [sum, key] : keys)
    if (key.scalable > 0 && key.reach < INT64_MAX)
      headroom_[sum] = static_cast<int64_t>(INT64_MAX - key.reach) / key.scalable;
}

bool ActiveModifiers::canScale(size_t modifier, Fixed multiplier) const {
  return llvm::all_of(modifiers_[modifier].amounts, [&](const ModifierFields::Amount& amount) {
    const fixed::Result scaled = fixed::multiply(amount.value, multiplier);
    return scaled && sizeOfAmount(*scaled) <= sizeOfAmount(amount.value) + headroom_.lookup(amount.sum);
  });
}

void ActiveModifiers::setEnd(size_t modifier, Slot row, int64_t day, Fixed multiplier) {
  writeModifier(world_, modifiers_[modifier], row, day, multiplier);
  if (day != 0)
    firstEnd_[modifier] = std::min(firstEnd_[modifier], day);
}

void ActiveModifiers::expire(int64_t today) {
  for (size_t modifier = 0; modifier < modifiers_.size(); ++modifier) {
    const FieldId field = modifiers_[modifier].end;
    if (firstEnd_[modifier] > today || !world_.isStored(field))
      continue;
    int64_t first = kForever;
    std::vector<Slot> ended;
    world_.forEachNumber(field, [&](Slot row, int64_t end) {
      if (end > today)
        first = std::min(first, end);
      else
        ended.push_back(row);
    });
    for (const Slot row : ended)
      setEnd(modifier, row, 0);
    firstEnd_[modifier] = first;
  }
}

} // namespace bsm
