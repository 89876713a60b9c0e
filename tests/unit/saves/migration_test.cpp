#include "backend/compile.h"
#include "cli/diagnostics/render.h"
#include "frontend/workspace.h"
#include "runtime/save/save_file.h"
#include "support/format.h"
#include "tests/unit/runtime/played_game.h"
#include "tests/unit/saves/random_content.h"

#include <doctest/doctest.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

#include <set>

namespace bsm::test {
namespace {

SharedBundle compileContent(const RandomContent& content, Dice& dice) {
  const GameFolder folder(content.files(dice));
  ProjectOptions options{.path = folder.path};
  for (const size_t mod : content.mods)
    options.mods.push_back(formatted("{}/mod{}", folder.path, mod));
  Workspace workspace(options);
  workspace.check();
  std::string errors;
  llvm::raw_string_ostream out(errors);
  renderText(out, workspace.diagnostics(), workspace.sources());
  REQUIRE(errors == "");
  return std::make_shared<VerifiedBundle>(compile(workspace).bundle);
}

/// A game's state, in names alone.
struct Snapshot {
  /// The table, the row, a field, list, modifier or timer's action, and a key, member or timer's number.
  using Place = std::array<std::string, 4>;

  Snapshot() = default;
  explicit Snapshot(const Game& game) {
    const Schema& schema = game.bundle().schema;
    for (const TableId table : schema.tables.ids())
      if (table != kWorld)
        game.world().rows(table).forEach([&](Slot row) { addRow(game, table, row); });
    const std::string bytes = game.save();
    ArchiveReader reader(kSaveFormat, bytes);
    const SaveFile save = decodeSaveFile(reader);
    for (const Timer& timer : save.timers) {
      const auto& [kind, name, table] = save.rules[timer.entry.index];
      const std::string path =
          game.pathOf({TableId(findNamed(schema.tables, table) - schema.tables.data()), timer.row});
      cells[{table, path.substr(table.size() + 1), name, std::to_string(timer.sequence)}] =
          std::to_string(timer.day);
    }
  }

  bool has(const std::string& table, const std::string& row) const {
    return rows.contains(table) && llvm::is_contained(rows.at(table), row);
  }

  std::string text() const {
    std::string text;
    for (const auto& [table, ids] : rows)
      text += formatted("{}: {}\n", table, llvm::join(ids, " "));
    for (const auto& [place, value] : cells)
      text += formatted("{} = {}\n", llvm::join(place, " "), value);
    return text;
  }

  std::map<std::string, Words> rows;
  std::map<Place, std::string> cells;

private:
  static std::string spell(const Game& game, Type type, int64_t value) {
    if (type.isLink())
      return value == kNoRow ? "none" : game.rowId(type.table(), value);
    if (type.kind == Type::Kind::Enum)
      return game.bundle().schema.enums[type.enumId()].values[value];
    return type.isNumeric() ? Fixed{value}.toString() : value != 0 ? "yes" : "no";
  }

  void addRow(const Game& game, TableId table, Slot row) {
    const World& world = game.world();
    const Schema& schema = world.schema();
    const auto cell = [&](const std::string& name, const std::string& key = "") -> std::string& {
      return cells[{schema.tables[table].name, game.rowId(table, row), name, key}];
    };
    rows[schema.tables[table].name].push_back(game.rowId(table, row));
    for (const FieldId id : schema.tables[table].fields) {
      const Field& field = schema.fields[id];
      if (field.key)
        world.forEachKey(id, [&](uint32_t key) {
          cell(field.name, spell(game, *field.key, key)) = spell(game, field.type, world.get(id, row, key));
        });
      else
        cell(field.name) = spell(game, field.type, world.get(id, row));
    }
    for (const CollectionId list : world.listsOf(table))
      world.members(list, row).forEach([&](Slot member) {
        cell(schema.collections[list].name, game.rowId(schema.collections[list].members, member)) = "listed";
      });
    for (const auto& [position, modifier] : llvm::enumerate(game.bundle().modifiers)) {
      if (schema.fields[modifier.end].table != table || world.get(modifier.end, row) == 0)
        continue;
      const std::string name(modifierName(game.bundle(), position));
      cell(name, "end") = std::to_string(world.get(modifier.end, row));
      cell(name, "sum") = Fixed{world.get(modifier.amounts.front().sum, row)}.toString();
    }
  }
};

/// What docs/saves.md says that a migration gives, worked out on names.
class Expectation {
public:
  using Table = RandomContent::Table;
  /// By table, the setup rows that have been destroyed.
  using Destroyed = std::map<std::string, std::set<std::string>>;

  Expectation(const RandomContent& old, const Snapshot& before, const RandomContent& now,
              const Snapshot& newGame, Destroyed& destroyed)
      : old_(old), before_(before), now_(now), newGame_(newGame) {
    for (const Table& table : old.tables)
      carryRows(table, destroyed[table.name]);
    std::erase_if(destroyed, [&](const auto& each) { return !findNamed(now.tables, each.first); });
    for (const Table& table : now.tables)
      if (newGame.rows.contains(table.name))
        for (const std::string& row : newGame.rows.at(table.name))
          if (!before.has(table.name, row) && !destroyed[table.name].contains(row))
            after.rows[table.name].push_back(row);
    for (const auto& [table, rows] : after.rows)
      for (const std::string& row : rows)
        startRow(*findNamed(now.tables, table), row);
    for (const auto& [place, value] : before.cells)
      carry(place, value);
  }

  Snapshot after;
  /// By kind and name.
  std::map<std::string, uint64_t> losses;

private:
  void carryRows(const Table& table, std::set<std::string>& destroyed) {
    for (const RandomContent::Part& row : table.rows)
      if (!before_.has(table.name, row.name))
        destroyed.insert(row.name);
    if (!before_.rows.contains(table.name))
      return;
    const Table* patched = findNamed(now_.tables, table.name);
    for (const std::string& row : before_.rows.at(table.name)) {
      if (!patched) {
        ++losses["table " + table.name];
        continue;
      }
      if (row.starts_with('~') || findNamed(patched->rows, row))
        after.rows[table.name].push_back(row);
      else
        ++losses[formatted("row {}:{}", table.name, row)];
      for (const RandomContent::Field& field : table.fields)
        if (!fits(field, findNamed(patched->fields, field.name)))
          ++losses[formatted("field {}.{}", table.name, field.name)];
    }
  }

  static bool fits(const RandomContent::Field& old, const RandomContent::Field* now) {
    const auto family = [](const std::string& type) {
      return type == "int" ? "number" : type == "e1" ? "e0" : type;
    };
    return now && family(old.type) == family(now->type) && family(old.key) == family(now->key);
  }

  bool takesSetup(const Table& table, const std::string& row) const {
    return !before_.has(table.name, row) || (table.isDefinition && !row.starts_with('~'));
  }
  bool exists(const std::string& type, const std::string& value) const {
    if (now_.enums.contains(type))
      return llvm::is_contained(now_.enums.at(type), value);
    return !type.starts_with('t') || value == "none" || after.has(type, value);
  }

  /// With the defaults, and with the setup's values if it takes those.
  void startRow(const Table& table, const std::string& row) {
    for (const RandomContent::Field& field : table.fields) {
      const Words keys = field.key.empty()                ? Words{""}
                         : now_.enums.contains(field.key) ? now_.enums.at(field.key)
                         : after.rows.contains(field.key) ? after.rows.at(field.key)
                                                          : Words();
      for (const std::string& key : keys) {
        const auto given = newGame_.cells.find({table.name, row, field.name, key});
        const bool isGiven =
            takesSetup(table, row) && given != newGame_.cells.end() && exists(field.type, given->second);
        after.cells[{table.name, row, field.name, key}] = isGiven ? given->second : field.initial;
      }
    }
    for (const RandomContent::OfTable& list : table.lists)
      for (const RandomContent::Part& member : findNamed(now_.tables, list.table)->rows)
        if (const Snapshot::Place place{table.name, row, list.name, member.name};
            takesSetup(table, row) && newGame_.cells.contains(place) && after.has(list.table, member.name))
          after.cells[place] = "listed";
  }

  void carry(const Snapshot::Place& place, const std::string& value) {
    const auto& [tableName, row, name, key] = place;
    const Table* table = findNamed(now_.tables, tableName);
    const Table& oldTable = *findNamed(old_.tables, tableName);
    const bool isLive = after.has(tableName, row);
    if (findNamed(old_.actions, name)) {
      if (const auto* action = findNamed(now_.actions, name); action && action->table == tableName && isLive)
        after.cells[place] = value;
      else
        ++losses["timer " + name];
    } else if (findNamed(old_.modifiers, name)) {
      if (const auto* modifier = findNamed(now_.modifiers, name); !modifier || modifier->table != tableName)
        losses["modifier " + name] += key == "end" ? 1 : 0;
      else if (isLive)
        after.cells[place] = key == "end" ? value : std::to_string(modifier->amount * kMultiplier);
    } else if (const auto* oldList = findNamed(oldTable.lists, name); table && oldList) {
      if (const auto* list = findNamed(table->lists, name); !list || list->table != oldList->table)
        ++losses[formatted("list {}.{}", tableName, name)];
      else if (isLive && !takesSetup(*table, row) && isCarried(place, list->table, list->table, key))
        after.cells[place] = value;
    } else if (isLive && !takesSetup(*table, row)) {
      carryCell(place, value, *findNamed(oldTable.fields, name), findNamed(table->fields, name));
    }
  }

  /// Counts it if it is lost.
  bool isCarried(const Snapshot::Place& place, const std::string& oldType, const std::string& type,
                 const std::string& value) {
    if (!exists(type, value))
      ++losses[type.starts_with('t') ? formatted("link {}.{}", place[0], place[2])
                                     : formatted("value {}.{}", oldType, value)];
    return exists(type, value);
  }

  void carryCell(const Snapshot::Place& place, const std::string& value, const RandomContent::Field& old,
                 const RandomContent::Field* field) {
    if (!fits(old, field) || (value == old.initial && !exists(field->key, place[3])) ||
        !isCarried(place, old.key, field->key, place[3]) || !isCarried(place, old.type, field->type, value))
      return;
    after.cells[place] = field->type == "int" ? value.substr(0, value.find('.')) : value;
    if (after.cells[place] != value)
      ++losses[formatted("fraction {}.{}", place[0], place[2])];
  }

  const RandomContent& old_;
  const Snapshot& before_;
  const RandomContent& now_;
  const Snapshot& newGame_;
};

std::string listed(const std::map<std::string, uint64_t>& losses) {
  std::string text;
  for (const auto& [what, count] : losses)
    text += formatted("{} ({})\n", what, count);
  return text;
}

/// The same game, with every position changed that a save might have relied on.
GameFiles withAllMoved(GameFiles files) {
  files["schema/a.bsm"] = "enums = { aside = { left right } }  extra = { fields = { side = aside } }";
  const std::string_view jobs = "farmer worker clerk";
  std::string& schema = files.at("schema/world.bsm");
  schema.replace(schema.find(jobs), jobs.size(), "farmer clerk worker");
  llvm::SmallVector<llvm::StringRef> lines;
  llvm::SplitString(files.at("setup/world.bsm"), lines, "\n");
  const auto isRow = [](llvm::StringRef line) { return line.size() > 1 && llvm::isDigit(line[1]); };
  for (auto* first = lines.begin(); first != lines.end();) {
    auto* end = std::find_if_not(first, lines.end(), isRow);
    std::reverse(first, end);
    first = std::find_if(end, lines.end(), isRow);
  }
  files["setup/world.bsm"] = llvm::join(lines, "\n");
  return files;
}

llvm::json::Value worldOf(const Game& game) {
  std::string text;
  llvm::raw_string_ostream out(text);
  game.dump(out);
  llvm::json::Value world = llvm::cantFail(llvm::json::parse(text));
  world.getAsObject()->erase("extra");
  return world;
}

} // namespace

TEST_CASE("saves: through random patches, every value that survives is equal and every loss is listed") {
  std::set<std::string> kindsSeen;
  for (uint64_t seed = 0; seed < gameCount(25); ++seed) {
    Dice dice(seed);
    RandomContent content(dice);
    Game game(compileContent(content, dice), {.seed = seed, .threads = 1});
    Expectation::Destroyed destroyed;
    for (int patch = 0; patch < 3; ++patch) {
      INFO("seed ", seed, ", patch ", patch);
      game.step();
      game.step();
      const RandomContent old = content;
      content.patch(dice);
      const SharedBundle bundle = compileContent(content, dice);
      const Snapshot before(game);
      const Snapshot newGame(Game(bundle, {.threads = 1}));
      const Expectation expected(old, before, content, newGame, destroyed);

      game = Game::migrate(bundle, game.save(), {.threads = 1});
      REQUIRE(Snapshot(game).text() == expected.after.text());
      std::map<std::string, uint64_t> losses;
      for (const Migration::Loss& loss : game.migration()->losses) {
        losses[loss.kind + ' ' + loss.name] += loss.count;
        kindsSeen.insert(loss.kind);
      }
      REQUIRE(listed(losses) == listed(expected.losses));

      const Game again = Game::migrate(bundle, game.save(), {.threads = 1});
      REQUIRE(again.checksum() == game.checksum());
      REQUIRE(again.save() == game.save());
    }
  }
  CHECK(llvm::join(kindsSeen, " ") == "field fraction link list modifier row table timer value");
}

TEST_CASE("saves: a game whose content is only put in another order goes on as it would have") {
  for (uint64_t seed = 0; seed < gameCount(8); ++seed) {
    INFO("seed ", seed);
    const GameFiles files =
        randomGame(seed, {.faults = false, .provinces = 12, .groups = 40, .dayWork = 20'000});
    const CompiledGame first(files);
    const CompiledGame moved(withAllMoved(files));
    Game unbroken(first.optimised, {.seed = seed});
    for (int day = 0; day < 3; ++day)
      first.step(unbroken);
    Game migrated = Game::migrate(moved.optimised, unbroken.save(), {});
    REQUIRE(migrated.migration()->losses.empty());
    for (int day = 0; day < 4; ++day) {
      REQUIRE((worldOf(migrated) == worldOf(unbroken)));
      first.step(unbroken);
      moved.step(migrated);
    }
    REQUIRE(Game::migrate(first.optimised, migrated.save(), {}).checksum() == unbroken.checksum());
  }
}

} // namespace bsm::test
