#include "runtime/state/save.h"

#include "runtime/bundle/mod_set.h"
#include "runtime/bundle/verify_data.h"
#include "support/archive.h"
#include "support/failure.h"

#include <llvm/ADT/StringExtras.h>

namespace bsm {
namespace {

/// The save format: names and serials, never slots or the compiler's ids. A change here needs a new
/// kSaveFormat.version.
struct Save {
  struct SavedRows {
    std::vector<uint64_t> serials;
    uint64_t nextSerial = 0;
  };
  ModSet modSet;
  uint64_t seed = 0;
  int64_t day = 0;
  std::map<std::string, SavedRows> tables;
  /// A field that is left out is all 0.
  std::map<std::string, std::vector<int64_t>> fields;
  std::map<std::string, std::vector<std::pair<uint64_t, uint64_t>>> lists;
  /// What the ids in `timers` stand for.
  std::map<EntryId, std::pair<EntryPoint::Kind, std::string>> entryNames;
  std::map<uint32_t, std::string> savedNames;
  std::vector<Timer> timers;
  uint64_t nextTimer = 0;
  Players players;

  /// Follows the rest, in a save that needs any of it.
  struct Appendix {
    NamedLimits limits;
    std::vector<Command> commands;
    /// In place of `fields`: the serials and values of a hidden field that few rows of a large table have.
    std::map<std::string, std::vector<std::pair<uint64_t, int64_t>>> sparseFields;

    bool empty() const { return limits.empty() && commands.empty() && sparseFields.empty(); }
  } appendix;
};

void transfer(auto& archive, Save::Appendix& appendix) {
  archive(appendix.limits, appendix.commands, appendix.sparseFields);
}

void transfer(auto& archive, Save::SavedRows& rows) { archive(rows.serials, rows.nextSerial); }

void transfer(auto& archive, Save& save) {
  archive(save.modSet, save.seed, save.day, save.tables, save.fields, save.lists);
  archive(save.entryNames, save.savedNames, save.timers, save.nextTimer, save.players);
}

/// False if the field is better saved whole.
bool saveSparse(const World& world, FieldId field, Save& save) {
  constexpr uint32_t kLargeTable = 4096;
  const Rows& rows = world.rows(world.column(field).table);
  if (!world.column(field).isHidden || rows.liveCount < kLargeTable)
    return false;
  std::vector<std::pair<uint64_t, int64_t>> cells;
  world.forEachNumber(field, [&](Slot row, int64_t value) { cells.emplace_back(rows.serials[row], value); });
  if (cells.size() > rows.liveCount / 4)
    return false;
  std::ranges::sort(cells);
  if (!cells.empty())
    save.appendix.sparseFields[qualifiedName(world.schema(), field)] = std::move(cells);
  return true;
}

void saveWorld(const World& world, Save& save) {
  const Schema& schema = world.schema();
  for (const TableId table : schema.tables.ids()) {
    const Rows& rows = world.rows(table);
    Save::SavedRows& saved = save.tables[schema.tables[table].name] = {.nextSerial = rows.nextSerial};
    rows.forEach([&](Slot row) { saved.serials.push_back(rows.serials[row]); });
  }
  for (const FieldId field : schema.fields.ids()) {
    if (!world.isStored(field) || saveSparse(world, field, save))
      continue;
    const Column& column = world.column(field);
    std::vector<int64_t> cells;
    cells.reserve(world.rows(column.table).liveCount);
    world.rows(column.table).forEach([&](Slot row) {
      cells.push_back(world.toLogical(column.type, world.get(field, row)));
    });
    if (llvm::any_of(cells,
                     [blank = world.toLogical(column.type, 0)](int64_t cell) { return cell != blank; }))
      save.fields[qualifiedName(schema, field)] = std::move(cells);
  }
  for (const CollectionId list : listsOf(schema)) {
    auto& entries = save.lists[qualifiedName(schema, list)];
    world.forEachEntry(list, [&](uint64_t owner, uint64_t member) { entries.emplace_back(owner, member); });
  }
}

class Restorer {
public:
  Restorer(GameState& state, Save& save)
      : state_(state), world_(state.world), schema_(world_.schema()), save_(save) {}

  void run() {
    require(save_.day >= 0 && save_.day < kLargestNumber, "the day");
    state_.seed = save_.seed;
    state_.day = save_.day;
    for (const TableId table : schema_.tables.ids())
      restoreRows(table);
    for (const FieldId field : schema_.fields.ids())
      restoreField(field);
    for (const CollectionId list : listsOf(schema_))
      for (const auto& [owner, member] : save_.lists[qualifiedName(schema_, list)])
        world_.addMember(list, liveRow(schema_.collections[list].owner, owner),
                         liveRow(schema_.collections[list].members, member));
    restoreTimers();
    restorePlayers();
    state_.commands = std::move(save_.appendix.commands);
  }

private:
  /// Far beyond any real day, serial or sequence number, and far from overflow.
  static constexpr int64_t kLargestNumber = int64_t{1} << 46;

  static void require(bool holds, std::string_view part) {
    if (!holds)
      throw Failure("the save is damaged: {} is malformed", part);
  }

  Slot liveRow(TableId table, uint64_t serial) const {
    const Slot row = table ? world_.rows(table).find(serial) : kNoRow;
    require(row != kNoRow, "a reference to a row");
    return row;
  }

  void restoreRows(TableId table) {
    const std::string& name = schema_.tables[table].name;
    const auto& [serials, nextSerial] = save_.tables[name];
    require(nextSerial < kLargestNumber && nextSerial >= state_.bundle.setup.rowNames[table].size() &&
                (serials.empty() || serials.back() < nextSerial) &&
                std::ranges::adjacent_find(serials, std::greater_equal()) == serials.end() &&
                (table != kWorld || (serials.size() == 1 && nextSerial == 1)),
            "table " + name);
    world_.restoreRows(table, serials, nextSerial);
  }

  void restoreField(FieldId id) {
    const Field& field = schema_.fields[id];
    const std::string name = qualifiedName(schema_, id);
    for (const auto& [serial, value] : save_.appendix.sparseFields[name]) {
      require(world_.column(id).isHidden, "field " + name);
      world_.set(id, liveRow(field.table, serial), value);
    }
    const auto found = save_.fields.find(name);
    if (found == save_.fields.end())
      return;
    require(found->second.size() == world_.rows(field.table).liveCount &&
                llvm::all_of(found->second, [&](int64_t cell) { return canHold(schema_, field.type, cell); }),
            "field " + found->first);
    world_.restoreColumn(id, found->second);
  }

  void restoreTimers() {
    llvm::StringMap<uint32_t> names;
    for (const auto& [position, name] : llvm::enumerate(state_.bundle.savedNames))
      names[name] = position;
    for (Timer& timer : save_.timers) {
      const auto& [kind, name] = save_.entryNames[timer.entry];
      timer.entry = state_.findEntry(kind, name);
      require(timer.entry && timer.sequence >= state_.timers.nextSequence && timer.sequence < save_.nextTimer,
              "a timer");
      const EntryPoint& entry = state_.bundle.entries[timer.entry];
      require(timer.country ? entry.chooser && liveRow(schema_.playable, *timer.country)
                            : entry.canBeTimed() || entry.kind == EntryPoint::Kind::Timer,
              "a timer");
      liveRow(entry.scope, timer.row);
      for (auto& [id, value] : timer.saved) {
        const auto found = names.find(save_.savedNames[id]);
        require(found != names.end() && isValid(schema_, value.type) &&
                    canHold(schema_, value.type, value.value),
                "a saved name");
        id = found->second;
      }
      state_.timers.nextSequence = timer.sequence;
      state_.timers.add(std::move(timer));
    }
    require(save_.nextTimer < kLargestNumber, "the count of timers");
    state_.timers.nextSequence = save_.nextTimer;
  }

  void restorePlayers() {
    const Players& players = state_.players = std::move(save_.players);
    require(players.byName.contains(kAiPlayer), "the list of players");
    for (const auto& [name, player] : players.byName)
      require(player.role <= PlayerRole::Observer && (player.role == PlayerRole::Ai) == (name == kAiPlayer) &&
                  (schema_.playable || player.countries.empty()),
              "a player");
    for (const auto& [country, name] : players.controllers)
      require(schema_.playable && players.byName.contains(name), "a country's controller");
  }

  GameState& state_;
  World& world_;
  const Schema& schema_;
  Save& save_;
};

} // namespace

void transfer(auto& archive, Command::Argument& argument) { archive(argument.name, argument.value); }
void transfer(auto& archive, Command& command) { archive(command.player, command.type, command.arguments); }

void transfer(auto& archive, SavedValue& saved) {
  archive(saved.name, saved.value.type.kind, saved.value.type.index, saved.value.value);
}

void transfer(auto& archive, Timer& timer) {
  archive(timer.entry, timer.row, timer.day, timer.saved, timer.country, timer.sequence);
}

std::string encodeSave(const GameState& state) {
  Save save{.modSet = ModSet::of(state.bundle),
            .seed = state.seed,
            .day = state.day,
            .timers = state.timers.all(),
            .nextTimer = state.timers.nextSequence,
            .players = state.players,
            .appendix = {namedLimitsOf(state.limits()), state.commands}};
  saveWorld(state.world, save);
  for (const Timer& timer : save.timers) {
    const EntryPoint& entry = state.bundle.entries[timer.entry];
    save.entryNames.try_emplace(timer.entry, entry.kind, entry.name);
    for (const SavedValue& saved : timer.saved)
      save.savedNames.try_emplace(saved.name, state.bundle.savedNames[saved.name]);
  }
  return seal(kSaveFormat, ArchiveWriter::encode(save, save.appendix));
}

void restoreSave(GameState& state, std::string_view bytes) {
  Save save;
  ArchiveReader reader(kSaveFormat, bytes);
  reader(save);
  reader.finish(save.appendix);
  if (!setNamedLimits(save.modSet.limits, save.appendix.limits))
    reader.fail();
  if (const auto differences = ModSet::of(state.bundle).differencesFrom(save.modSet); !differences.empty())
    throw Failure("the save was made with another mod set: {}", llvm::join(differences, "; "));
  Restorer(state, save).run();
}

} // namespace bsm
