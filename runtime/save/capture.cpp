// From a running game to a SaveFile.

#include "runtime/save/capture.h"

#include "runtime/save/save.h"

namespace bsm {
namespace {

SaveFile::Packed packColumn(const World& world, FieldId field, int64_t usual) {
  if (!world.isStored(field))
    return {};
  const Column& column = world.column(field);
  ArchiveWriter writer;
  bool differs = false;
  world.rows(column.table).forEach([&](Slot row) {
    const int64_t value = world.toLogical(column.type, column.get(row));
    differs |= value != usual;
    writer.integer(value);
  });
  return differs ? std::move(writer).finish() : SaveFile::Packed();
}

SaveFile::Packed packKeyed(const World& world, FieldId id) {
  const Field& field = world.schema().fields[id];
  const Rows& rows = world.rows(field.table);
  ArchiveWriter writer;
  world.forEachKeyed(id, [&](Slot row, uint32_t key, int64_t value) {
    writer.integers(rows.serials[row], world.toLogical(*field.key, key), world.toLogical(field.type, value));
  });
  return std::move(writer).finish();
}

/// The row and value of each cell that is not 0.
SaveFile::Packed packHidden(const World& world, FieldId field) {
  std::vector<std::pair<Slot, int64_t>> cells;
  world.forEachNumber(field, [&](Slot row, int64_t value) { cells.emplace_back(row, value); });
  if (!std::ranges::is_sorted(cells))
    std::ranges::sort(cells);
  const Rows& rows = world.rows(world.column(field).table);
  ArchiveWriter writer;
  for (const auto& [row, value] : cells)
    writer.integers(rows.serials[row], value);
  return std::move(writer).finish();
}

void captureTable(const World& world, TableId id, SaveFile::Table& table) {
  const Schema& schema = world.schema();
  const Rows& rows = world.rows(id);
  SerialPacker serials;
  rows.forEach([&](Slot row) { serials.add(rows.serials[row]); });
  table.gaps = std::move(serials).finish();
  table.nextSerial = rows.nextSerial;
  table.setupSerials = rows.setup.serials();
  table.gone = rows.setup.gone();
  for (const FieldId field : schema.tables[id].fields) {
    SaveFile::Field& saved = table.fields[schema.fields[field].name];
    saved.cells = saved.key ? packKeyed(world, field) : packColumn(world, field, saved.usual);
  }
  for (const CollectionId list : world.listsOf(id)) {
    ArchiveWriter writer;
    world.forEachEntry(list, [&](uint64_t owner, uint64_t member) { writer.integers(owner, member); });
    table.lists[schema.collections[list].name].entries = std::move(writer).finish();
  }
}

void captureHiddenFields(const GameState& state, SaveFile& save) {
  const World& world = state.world;
  const Schema& schema = world.schema();
  const auto tableOf = [&](FieldId field) -> SaveFile::Table& {
    return save.tables[schema.tables[schema.fields[field].table].name];
  };
  for (const auto& [position, modifier] : llvm::enumerate(state.bundle.modifiers))
    if (SaveFile::Packed ends = packHidden(world, modifier.end); !ends.empty())
      tableOf(modifier.end).modifiers[std::string(modifierName(state.bundle, position))] = {
          std::move(ends), modifier.multiplier ? packHidden(world, modifier.multiplier) : ""};
  for (const EntryPoint& entry : state.bundle.entries) {
    if (SaveFile::Packed days = entry.cooldown ? packHidden(world, entry.cooldown) : ""; !days.empty())
      tableOf(entry.cooldown).cooldowns[entry.name] = std::move(days);
    if (entry.hasRun && world.get(entry.hasRun, kWorldRow) != 0)
      save.firedOnce.push_back(entry.name);
  }
  for (const WasmModule& module : state.bundle.modules)
    if (state.isStopped(module))
      save.stoppedMods.push_back(state.bundle.packages[module.package].name);
}

} // namespace

NamedType namedType(const Schema& schema, Type type) {
  if (type.kind == Type::Kind::Enum)
    return {type.kind, schema.enums[type.enumId()].name};
  return {type.kind, type.isLink() ? schema.tables[type.table()].name : ""};
}

SaveFile outlineOfSave(const Bundle& bundle) {
  const Schema& schema = bundle.schema;
  SaveFile save{.modSet = ModSet::of(bundle),
                .playable = schema.playable ? schema.tables[schema.playable].name : ""};
  for (const Enum& type : schema.enums)
    save.enums[type.name] = type.values;
  for (const TableId id : schema.tables.ids()) {
    SaveFile::Table& table = save.tables[schema.tables[id].name];
    table.setupNames = ArchiveWriter::encode(bundle.setup.rowNames[id]);
    for (const FieldId each : schema.tables[id].fields) {
      const Field& field = schema.fields[each];
      SaveFile::Field& saved = table.fields[field.name] = {namedType(schema, field.type)};
      if (field.key)
        saved.key = namedType(schema, *field.key);
      saved.usual = field.type.isLink() ? Setup::kEmptyLink : field.key ? field.initial : 0;
    }
  }
  for (const CollectionId id : listsOf(schema)) {
    const Collection& list = schema.collections[id];
    save.tables[schema.tables[list.owner].name].lists[list.name].members = schema.tables[list.members].name;
  }
  for (const EntryPoint& entry : bundle.entries)
    if (entry.onMigrate)
      save.migrationActions.push_back(entry.name);
  return save;
}

void addTimers(SaveFile& save, std::vector<Timer> timers, const Bundle& bundle) {
  llvm::DenseMap<EntryId, EntryId> rules;
  llvm::DenseMap<std::tuple<uint32_t, Type::Kind, uint32_t>, uint32_t> names;
  for (Timer& timer : timers) {
    const EntryPoint& entry = bundle.entries[timer.entry];
    const auto [rule, isNewRule] = rules.try_emplace(timer.entry, save.rules.size());
    if (isNewRule)
      save.rules.push_back({entry.kind, entry.name, bundle.schema.tables[entry.scope].name});
    timer.entry = rule->second;
    for (auto& [id, value] : timer.saved) {
      const auto [name, isNew] = names.try_emplace({id, value.type.kind, value.type.index}, names.size());
      if (isNew)
        save.savedNames.push_back({bundle.savedNames[id], namedType(bundle.schema, value.type)});
      id = name->second;
    }
  }
  save.timers = std::move(timers);
}

std::string encodeSave(const GameState& state) {
  const Schema& schema = state.bundle.schema;
  SaveFile save = outlineOfSave(state.bundle);
  save.seed = state.seed;
  save.day = state.day;
  for (const TableId table : schema.tables.ids())
    captureTable(state.world, table, save.tables[schema.tables[table].name]);
  captureHiddenFields(state, save);
  addTimers(save, state.timers.all(), state.bundle);
  save.nextTimer = state.timers.nextSequence;
  save.nextWaitingId = state.timers.nextId;
  save.players = state.players;
  save.appliedToday = state.appliedToday;
  save.commands = state.commands;
  return encodeSaveFile(save);
}

} // namespace bsm
