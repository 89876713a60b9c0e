#include "runtime/state/modifiers.h"

namespace bsm {

ActiveModifiers::ActiveModifiers(const Bundle& bundle, World& world)
    : modifiers_(bundle.modifiers), world_(world), firstEnd_(modifiers_.size()) {}

void ActiveModifiers::setEnd(size_t modifier, Slot row, int64_t day) {
  const ModifierFields& fields = modifiers_[modifier];
  if ((world_.get(fields.end, row) == 0) != (day == 0)) {
    for (const auto& [sum, value] : fields.amounts) {
      // It may wrap round: before a sum that could overflow is read, the code tests whether it has.
      const uint64_t before = world_.get(sum, row);
      world_.set(sum, row, day == 0 ? before - value.raw : before + value.raw);
    }
  }
  world_.set(fields.end, row, day);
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
