#include "runtime/state/game_state.h"

namespace bsm {

GameState::GameState(SharedBundle shared)
    : verified(std::move(shared)), bundle(**verified), world(bundle.schema), modifiers(bundle, world),
      timers(*verified), groupFinders(bundle.schema.tables.size()),
      serialsByName_(bundle.schema.tables.size()) {
  makeGroupFinders();
  for (const EntryId id : bundle.entries.ids())
    entriesByName_[{bundle.entries[id].kind, bundle.entries[id].name}] = id;
}

void GameState::makeGroupFinders() {
  for (const TableId table : bundle.schema.tables.ids())
    if (bundle.schema.tables[table].population)
      groupFinders[table].emplace(world, table);
}

void GameState::clear() {
  seed = 0;
  day = 0;
  world.clear();
  modifiers.clear();
  timers = Timers(*verified);
  players = {};
  commands.clear();
  makeGroupFinders();
}

std::optional<ErrorKind> GameState::limitOnNewRow(TableId table) const {
  if (world.rows(table).liveCount >= limits().tableRows)
    return ErrorKind::TableRows;
  return hasRoomFor(world.rowBytes(table)) ? std::nullopt : std::optional(ErrorKind::WorldMemory);
}

void GameState::destroy(TableId table, Slot row) {
  if (const Rows& rows = world.rows(table); rows.isLive(row)) {
    timers.dropRow(table, rows.serials[row]);
    world.destroy(table, row);
  }
}

Slot GameState::findRow(TableId table, std::string_view id) {
  const std::vector<std::string>& names = bundle.setup.rowNames[table];
  if (uint64_t serial = 0; id.starts_with('~') &&
                           !llvm::StringRef(id).drop_front().getAsInteger(10, serial) &&
                           serial >= names.size())
    return world.rows(table).find(serial);
  llvm::StringMap<uint64_t>& serials = serialsByName_[table];
  if (serials.empty())
    for (uint64_t serial = 0; serial < names.size(); ++serial)
      serials[names[serial]] = serial;
  const auto found = serials.find(id);
  return found == serials.end() ? kNoRow : world.rows(table).find(found->second);
}

EntryId GameState::findEntry(EntryPoint::Kind kind, std::string_view name) const {
  const auto found = entriesByName_.find({kind, name});
  return found == entriesByName_.end() ? EntryId() : found->second;
}

} // namespace bsm
