#include "runtime/save/restoration.h"

namespace bsm {
namespace {

constexpr const char* kOtherScope = "its scope has changed";

void restoreModifier(Restoration& restoration, size_t modifier, const RowMatch& rows,
                     const SaveFile::Modifier& saved) {
  GameState& state = restoration.state;
  const ModifierFields& fields = state.bundle.modifiers[modifier];
  unpack<2>(saved.ends, [&](uint64_t serial, int64_t end) {
    if (const Slot row = rows.find(serial); row != kNoRow)
      state.modifiers.setEnd(modifier, row, end);
  });
  uint64_t& lost = restoration.losses.count("multiplier", std::string(modifierName(state.bundle, modifier)),
                                            fields.multiplier ? "the new numbers would overflow"
                                                              : "no script scales this modifier now");
  unpack<2>(saved.multipliers, [&](uint64_t serial, uint64_t stored) {
    const Slot row = rows.find(serial);
    const Fixed multiplier{static_cast<int64_t>(stored + Fixed::kScale)};
    if (row == kNoRow)
      return;
    if (fields.multiplier && state.modifiers.canScale(modifier, multiplier))
      state.modifiers.setEnd(modifier, row, state.world.get(fields.end, row), multiplier);
    else
      ++lost;
  });
}

void restoreModifiers(Restoration& restoration) {
  const std::vector<ModifierFields>& modifiers = restoration.state.bundle.modifiers;
  llvm::StringMap<size_t> positions;
  for (size_t position = 0; position < modifiers.size(); ++position)
    positions[modifierName(restoration.state.bundle, position)] = position;
  for (const auto& [tableName, table] : restoration.save.tables) {
    const TableId id = restoration.findTable(tableName);
    for (const auto& [name, saved] : table.modifiers) {
      const auto found = positions.find(name);
      if (found == positions.end() || restoration.schema.fields[modifiers[found->second].end].table != id) {
        restoration.losses.count("modifier", name, found == positions.end() ? kRemoved : kOtherScope) +=
            countOf<2>(saved.ends);
        continue;
      }
      restoreModifier(restoration, found->second, restoration.rows[id], saved);
    }
  }
}

const EntryPoint* findEvent(const GameState& state, std::string_view name) {
  const EntryId id = state.findEntry(EntryPoint::Kind::Event, name);
  return id ? &state.bundle.entries[id] : nullptr;
}

void restoreCooldown(Restoration& restoration, TableId table, const std::string& name,
                     const SaveFile::Packed& days) {
  const EntryPoint* event = findEvent(restoration.state, name);
  if (event && event->cooldown && event->scope == table)
    return unpack<2>(days, [&](uint64_t serial, int64_t day) {
      restoration.world.set(event->cooldown, restoration.rows[table].find(serial), day);
    });
  uint64_t& lost =
      restoration.losses.count("cooldown", name, event && event->cooldown ? kOtherScope : kRemoved);
  const Fixed today = Fixed::whole(restoration.state.day);
  unpack<2>(days, [&](uint64_t, int64_t day) { lost += day > today.raw ? 1 : 0; });
}

/// A mod that has itself been patched gets another chance.
void restoreStoppedMods(Restoration& restoration) {
  const Bundle& bundle = restoration.state.bundle;
  for (const WasmModule& module : bundle.modules)
    if (const ContentDigest& mod = bundle.packages[module.package];
        llvm::is_contained(restoration.save.stoppedMods, mod.name) &&
        llvm::is_contained(restoration.save.modSet.packages, mod))
      restoration.world.set(module.stopped, kWorldRow, 1);
}

} // namespace

void restoreHiddenFields(Restoration& restoration) {
  restoreModifiers(restoration);
  for (const auto& [tableName, table] : restoration.save.tables)
    for (const auto& [event, days] : table.cooldowns)
      restoreCooldown(restoration, restoration.findTable(tableName), event, days);
  for (const std::string& name : restoration.save.firedOnce) {
    if (const EntryPoint* event = findEvent(restoration.state, name); event && event->hasRun)
      restoration.world.set(event->hasRun, kWorldRow, Fixed::whole(1).raw);
    else
      ++restoration.losses.count("fire_once", name, kRemoved);
  }
  restoreStoppedMods(restoration);
}

} // namespace bsm
