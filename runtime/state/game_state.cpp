#include "runtime/state/game_state.h"

namespace bsm {

GameState::GameState(SharedBundle shared)
    : verified(std::move(shared)), bundle(**verified), world(bundle.schema), modifiers(bundle, world),
      timers(*verified), groupFinders(bundle.schema.tables.size()),
      positionsByName_(bundle.schema.tables.size()) {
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
  appliedToday = 0;
  makeGroupFinders();
}

std::optional<ErrorKind> GameState::limitOnNewRow(TableId table) const {
  if (world.rows(table).liveCount >= limits().tableRows)
    return ErrorKind::TableRows;
  return hasRoomFor(world.rowBytes(table) + world.keyedShareOfNewRow(table).bytes)
             ? std::nullopt
             : std::optional(ErrorKind::WorldMemory);
}

void GameState::destroy(TableId table, Slot row) {
  if (const Rows& rows = world.rows(table); rows.isLive(row)) {
    timers.dropRow(table, rows.serials[row]);
    world.destroy(table, row);
  }
}

std::string GameState::rowId(TableId table, uint64_t serial) const {
  const std::vector<std::string>& names = bundle.setup.rowNames[table];
  const uint64_t position = world.rows(table).setup.positionOf(serial);
  return position < names.size() ? names[position] : '~' + std::to_string(serial);
}

std::string GameState::pathOf(RowRef row) const {
  return (row.table == kWorld ? "" : bundle.schema.tables[row.table].name + ':') +
         rowId(row.table, row.serial);
}

std::string GameState::spell(TypedValue typed) const {
  const auto [type, value] = typed;
  if (type.isLink())
    return value == Setup::kEmptyLink ? "none" : rowId(type.table(), value);
  if (type.kind == Type::Kind::Enum)
    return bundle.schema.enums[type.enumId()].values[value];
  return type.isNumeric() ? Fixed{value}.toString() : value != 0 ? "yes" : "no";
}

std::string GameState::show(std::optional<TypedValue> value) const {
  if (value && !value->type.isLink())
    return spell(*value);
  return value && value->value != Setup::kEmptyLink
             ? pathOf({value->type.table(), static_cast<uint64_t>(value->value)})
             : "empty";
}

Slot GameState::findRow(TableId table, std::string_view id) {
  const std::vector<std::string>& names = bundle.setup.rowNames[table];
  const Rows& rows = world.rows(table);
  if (uint64_t serial = 0; id.starts_with('~') &&
                           !llvm::StringRef(id).drop_front().getAsInteger(10, serial) &&
                           rows.setup.positionOf(serial) >= names.size())
    return rows.find(serial);
  llvm::StringMap<uint32_t>& positions = positionsByName_[table];
  if (positions.empty())
    for (uint32_t position = 0; position < names.size(); ++position)
      positions[names[position]] = position;
  const auto found = positions.find(id);
  return found == positions.end() ? kNoRow : rows.find(rows.setup.serialAt(found->second));
}

EntryId GameState::findEntry(EntryPoint::Kind kind, std::string_view name) const {
  const auto found = entriesByName_.find({kind, name});
  return found == entriesByName_.end() ? EntryId() : found->second;
}

} // namespace bsm
