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

  /// As set(), until endPassing() is called with the same depth of calls.
  void pass(uint32_t name, Type type, int64_t value, size_t depth) {
    hidden_.push_back({name, slots_[name], depth});
    set(name, type, value);
  }
  [[gnu::always_inline]] void endPassing(size_t depth) {
    while (!hidden_.empty() && hidden_.back().depth >= depth) [[unlikely]]
      uncover();
  }

  size_t size() const { return used_.size(); }

  void renumber(const Renumbering& renumbered) {
    const auto follow = [&](std::optional<TypedValue>& slot) {
      if (slot && slot->type == Type::link(renumbered.table))
        slot->value = renumbered(slot->value);
    };
    for (const uint32_t name : used_)
      follow(slots_[name]);
    for (Hidden& each : hidden_)
      follow(each.value);
  }

  void clear() {
    for (; !used_.empty(); used_.pop_back())
      slots_[used_.back()].reset();
    hidden_.clear();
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
  /// What a name held before it was passed.
  struct Hidden {
    uint32_t name;
    std::optional<TypedValue> value;
    size_t depth;
  };

  [[gnu::noinline]] void uncover() {
    const Hidden last = hidden_.pop_back_val();
    slots_[last.name] = last.value;
    if (!last.value)
      used_.erase(std::find(used_.rbegin(), used_.rend(), last.name).base() - 1);
  }

  /// A row is held as its slot.
  std::vector<std::optional<TypedValue>> slots_;
  std::vector<uint32_t> used_;
  llvm::SmallVector<Hidden, 0> hidden_;
};

} // namespace bsm
