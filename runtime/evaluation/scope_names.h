#pragma once

#include "runtime/state/timers.h"
#include "runtime/world/world.h"

namespace bsm {

/// The `scope:` names of one evaluation.
class ScopeNames {
public:
  explicit ScopeNames(size_t count) : slots_(count) {}

  void set(uint32_t name, Type type, int64_t value) {
    if (!slots_[name])
      used_.push_back(name);
    slots_[name] = {registerType(type), value};
  }

  std::optional<int64_t> get(uint32_t name, Type type) const {
    const std::optional<TypedValue>& slot = slots_[name];
    return slot && slot->type == type ? std::optional(slot->value) : std::nullopt;
  }

  size_t size() const { return used_.size(); }

  void renumber(const Renumbering& renumbered) {
    for (const uint32_t name : used_)
      if (slots_[name]->type == Type::link(renumbered.table))
        slots_[name]->value = renumbered(slots_[name]->value);
  }

  void clear() {
    for (; !used_.empty(); used_.pop_back())
      slots_[used_.back()].reset();
  }

  /// The copy that travels with a timer, and back.
  std::vector<SavedValue> pack(const World& world) const {
    std::vector<SavedValue> values;
    values.reserve(used_.size());
    for (const uint32_t name : used_)
      values.push_back(
          {name, {slots_[name]->type, world.toLogical(slots_[name]->type, slots_[name]->value)}});
    return values;
  }
  void unpack(std::span<const SavedValue> values, const World& world) {
    for (const auto& [name, value] : values)
      set(name, value.type, world.fromLogical(value.type, value.value));
  }

private:
  /// A row is held as its slot.
  std::vector<std::optional<TypedValue>> slots_;
  std::vector<uint32_t> used_;
};

} // namespace bsm
