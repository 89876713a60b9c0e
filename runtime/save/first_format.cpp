// Reads the saves of bsm 0.1.0.

#include "runtime/bundle/verify_data.h"
#include "runtime/save/capture.h"

#include <llvm/ADT/StringMap.h>

namespace bsm {
namespace {

struct FirstSave {
  struct Rows {
    std::vector<uint64_t> serials;
    uint64_t nextSerial = 0;
  };
  struct Value {
    uint32_t name = 0;
    TypedValue value;
  };
  struct Pending {
    Timer timer;
    std::vector<Value> saved;
  };

  uint64_t seed = 0;
  int64_t day = 0;
  std::map<std::string, Rows> tables;
  /// Hidden ones too. One that is left out is all 0.
  std::map<std::string, std::vector<int64_t>> fields;
  std::map<std::string, std::vector<std::pair<uint64_t, uint64_t>>> lists;
  /// What the ids in `timers` stand for.
  std::map<EntryId, std::pair<EntryPoint::Kind, std::string>> entryNames;
  std::map<uint32_t, std::string> savedNames;
  std::vector<Pending> timers;
  uint64_t nextTimer = 0;
  Players players;
};

void transfer(auto& archive, FirstSave::Rows& rows) { archive(rows.serials, rows.nextSerial); }

void transfer(auto& archive, FirstSave::Value& saved) {
  archive(saved.name, saved.value.type.kind, saved.value.type.index, saved.value.value);
}

void transfer(auto& archive, FirstSave::Pending& pending) {
  Timer& timer = pending.timer;
  archive(timer.entry, timer.row, timer.day, pending.saved, timer.country, timer.sequence);
}

void transfer(auto& archive, FirstSave& save) {
  archive(save.seed, save.day, save.tables, save.fields, save.lists);
  archive(save.entryNames, save.savedNames, save.timers, save.nextTimer, save.players);
}

/// Adds the names that the bundle has for the save's positions.
class Upgrader {
public:
  Upgrader(FirstSave old, const Bundle& bundle)
      : old_(std::move(old)), bundle_(bundle), schema_(bundle.schema), save_(outlineOfSave(bundle)) {}

  SaveFile run() && {
    save_.seed = old_.seed;
    save_.day = old_.day;
    save_.players = std::move(old_.players);
    for (const TableId table : schema_.tables.ids())
      upgradeTable(table);
    for (const CollectionId id : listsOf(schema_)) {
      ArchiveWriter writer;
      for (const auto& [owner, member] : old_.lists[qualifiedName(schema_, id)])
        writer.integers(owner, member);
      const Collection& list = schema_.collections[id];
      tableOf(list.owner).lists[list.name].entries = std::move(writer).finish();
    }
    upgradeHiddenFields();
    upgradeTimers();
    return std::move(save_);
  }

private:
  SaveFile::Table& tableOf(TableId table) { return save_.tables[schema_.tables[table].name]; }

  void upgradeTable(TableId id) {
    const FirstSave::Rows& rows = old_.tables[schema_.tables[id].name];
    SaveFile::Table& table = tableOf(id);
    SerialPacker serials;
    for (const uint64_t serial : rows.serials)
      serials.add(serial);
    table.gaps = std::move(serials).finish();
    table.nextSerial = rows.nextSerial;
    for (const FieldId field : schema_.tables[id].fields) {
      ArchiveWriter writer;
      for (const int64_t cell : std::exchange(old_.fields[qualifiedName(schema_, field)], {}))
        writer.integer(cell);
      table.fields[schema_.fields[field].name].cells = std::move(writer).finish();
    }
  }

  /// The row and value of each cell that is not 0.
  SaveFile::Packed cellsOf(FieldId field) {
    const std::string name = qualifiedName(schema_, field);
    const std::vector<int64_t>& cells = old_.fields[name];
    const std::vector<uint64_t>& serials =
        old_.tables[schema_.tables[schema_.fields[field].table].name].serials;
    requireSound(cells.empty() || cells.size() == serials.size(), "field", name);
    ArchiveWriter writer;
    for (const auto [cell, serial] : llvm::zip_first(cells, serials))
      if (cell != 0)
        writer.integers(serial, cell);
    return std::move(writer).finish();
  }

  void upgradeHiddenFields() {
    for (const auto& [position, modifier] : llvm::enumerate(bundle_.modifiers))
      tableOf(schema_.fields[modifier.end].table).modifiers[std::string(modifierName(bundle_, position))] = {
          cellsOf(modifier.end)};
    for (const EntryPoint& entry : bundle_.entries) {
      if (entry.cooldown)
        tableOf(entry.scope).cooldowns[entry.name] = cellsOf(entry.cooldown);
      if (entry.hasRun && !cellsOf(entry.hasRun).empty())
        save_.firedOnce.push_back(entry.name);
    }
    for (const WasmModule& module : bundle_.modules)
      if (!cellsOf(module.stopped).empty())
        save_.stoppedMods.push_back(bundle_.packages[module.package].name);
  }

  void upgradeTimers() {
    std::map<std::pair<EntryPoint::Kind, std::string>, EntryId> entries;
    for (const EntryId id : bundle_.entries.ids())
      entries[{bundle_.entries[id].kind, bundle_.entries[id].name}] = id;
    llvm::StringMap<uint32_t> names;
    for (const auto& [position, name] : llvm::enumerate(bundle_.savedNames))
      names[name] = position;
    std::vector<Timer> timers;
    for (auto& [timer, saved] : old_.timers) {
      timer.entry = entries[old_.entryNames[timer.entry]];
      requireSound(bool(timer.entry), "a timer");
      for (const auto& [id, value] : std::exchange(saved, {})) {
        const auto found = names.find(old_.savedNames[id]);
        requireSound(found != names.end() && isValid(schema_, value.type), "a saved name");
        timer.saved.push_back({found->second, value});
      }
      timer.id = timer.country ? save_.nextWaitingId++ : 0;
      timers.push_back(std::move(timer));
    }
    addTimers(save_, std::move(timers), bundle_);
    save_.nextTimer = old_.nextTimer;
  }

  FirstSave old_;
  const Bundle& bundle_;
  const Schema& schema_;
  SaveFile save_;
};

} // namespace

SaveFile decodeFirstFormat(ArchiveReader& reader, const Bundle& bundle) {
  ModSet modSet;
  reader(modSet);
  setNamedLimits(modSet.limits, {});
  if (!ModSet::of(bundle).differencesFrom(modSet).empty())
    return {.modSet = std::move(modSet)};
  FirstSave old;
  reader(old);
  reader.finish();
  return Upgrader(std::move(old), bundle).run();
}

} // namespace bsm
