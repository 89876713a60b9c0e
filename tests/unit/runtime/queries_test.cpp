#include "runtime/state/modifiers.h"
#include "support/failure.h"
#include "support/format.h"
#include "tests/unit/dice.h"
#include "tests/unit/runtime/played_game.h"

#include <doctest/doctest.h>

using namespace bsm;
using namespace bsm::test;

namespace {

constexpr int kDaysAsked = 4;

/// All that a player can see of a world, by serials. A cell that is left out does not exist.
class Picture {
public:
  explicit Picture(const Game& game) : bundle_(game.bundle()), schema_(bundle_.schema), day_(game.day()) {
    const World& world = game.world();
    for (const TableId table : schema_.tables.ids())
      world.rows(table).forEach([&](Slot row) { addRow(world, table, row); });
    for (const CollectionId list : listsOf(schema_))
      world.forEachEntry(
          list, [&](uint64_t owner, uint64_t member) { cells_[{Member, list.index, owner, member}] = 1; });
  }

  /// Does what the line says will happen.
  void follow(const PreviewLine& line) {
    using enum PreviewLine::Kind;
    const auto serial = static_cast<int64_t>(line.row.serial);
    const int64_t end = line.days == 0 ? ActiveModifiers::kForever : day_ + line.days;
    if (line.kind == Field) {
      const auto cell =
          cells_
              .try_emplace({Cell, line.index, serial, line.key ? line.key->value : 0}, initialOf(line.index))
              .first;
      CHECK(asSeen(cell->first, cell->second) == line.before.value);
      cell->second = line.after.value;
    } else if (line.kind == Join || line.kind == Leave) {
      cells_[{Member, line.index, serial, line.after.value}] = line.kind == Join;
    } else if (line.kind == AddModifier || line.kind == RemoveModifier) {
      cells_[{Modifier, line.index, serial, 0}] = line.kind == AddModifier ? end : 0;
      cells_[{Modifier, line.index, serial, 1}] = line.after.value;
    } else if (line.kind == Create || line.kind == Destroy) {
      cells_[{Row, line.row.table.index, serial, 0}] = line.kind == Create;
    }
  }

  /// The first way in which it is not `real`, or nothing.
  std::string differenceFrom(const Picture& real) const {
    for (const Picture* each : {this, &real}) {
      for (const auto& [place, value] : each->cells_) {
        const auto [part, index, row, key] = place;
        if (at(place) != real.at(place))
          return formatted("part {} of {}, row {}, key {}: {} for {}", static_cast<int>(part), index, row,
                           key, at(place), real.at(place));
      }
    }
    return "";
  }

private:
  enum Part : uint8_t { Row, Cell, Member, Modifier };
  using Place = std::tuple<Part, uint32_t, int64_t, int64_t>;

  void addRow(const World& world, TableId table, Slot row) {
    const int64_t serial = world.toLogical(Type::link(table), row);
    cells_[{Row, table.index, serial, 0}] = 1;
    for (const FieldId id : schema_.tables[table].fields) {
      const bsm::Field& field = schema_.fields[id];
      if (!field.key)
        cells_[{Cell, id.index, serial, 0}] = world.toLogical(field.type, world.get(id, row));
      else
        world.forEachKey(id, [&](uint32_t key) {
          cells_[{Cell, id.index, serial, world.toLogical(*field.key, key)}] =
              world.toLogical(field.type, world.get(id, row, key));
        });
    }
    for (const auto& [index, fields] : llvm::enumerate(bundle_.modifiers)) {
      if (schema_.fields[fields.end].table == table) {
        cells_[{Modifier, index, serial, 0}] = world.get(fields.end, row);
        cells_[{Modifier, index, serial, 1}] = multiplierOn(world, fields, row).value_or(Fixed()).raw;
      }
    }
  }

  int64_t initialOf(uint32_t field) const {
    const bsm::Field& declared = schema_.fields[FieldId(field)];
    return declared.type.isLink() ? Setup::kEmptyLink : declared.initial;
  }

  bool isLive(TableId table, int64_t serial) const {
    const auto found = cells_.find({Row, table.index, serial, 0});
    return found != cells_.end() && found->second != 0;
  }

  /// What has to do with a row that is gone goes with it.
  int64_t asSeen(const Place& place, int64_t value) const {
    const auto [part, index, row, key] = place;
    if (part == Member) {
      const Collection& list = schema_.collections[CollectionId(index)];
      return isLive(list.owner, row) && isLive(list.members, key) ? value : 0;
    }
    if (part == Modifier)
      return isLive(schema_.fields[bundle_.modifiers[index].end].table, row) ? value : 0;
    if (part == Row)
      return value;
    const bsm::Field& field = schema_.fields[FieldId(index)];
    if (!isLive(field.table, row) || (field.key && field.key->isLink() && !isLive(field.key->table(), key)))
      return 0;
    return field.type.isLink() && !isLive(field.type.table(), value) ? Setup::kEmptyLink : value;
  }

  int64_t at(const Place& place) const {
    const auto found = cells_.find(place);
    return asSeen(place, found != cells_.end()        ? found->second
                         : std::get<0>(place) == Cell ? initialOf(std::get<1>(place))
                                                      : 0);
  }

  const Bundle& bundle_;
  const Schema& schema_;
  const int64_t day_;
  std::map<Place, int64_t> cells_;
};

RandomGameOptions smallGame(uint64_t seed) {
  return {
      .faults = seed % 4 == 0, .countries = 4, .provinces = 10, .groups = 40, .dayWork = 20'000, .deeds = 12};
}

/// A command for the game as it is now: an answer to an event that waits, or one of its deeds.
Command someCommand(const Game& game, Dice& dice) {
  if (const std::vector<WaitingEvent> events = game.waitingEvents(); !events.empty() && !dice.oneIn(3)) {
    const WaitingEvent& event = events[dice.below(events.size())];
    const std::string option(event.choices[dice.below(event.choices.size())].name);
    return {"ann", "choose_option", {{"id", std::to_string(event.id)}, {"option", option}}};
  }
  return {"ann",
          "deed" + dice.digits(smallGame(0).deeds),
          {{"country", "c0"}, {"province", "p" + dice.digits(10)}, {"pop", "g" + dice.digits(40)}}};
}

const Command kTakeACountry{"ann", "choose_country", {{"country", "c0"}}};

/// Each way of evaluating each query must give the same.
void askEveryQuery(const Game& game, Dice& dice) {
  for (const EntryId id : game.bundle().entries.ids()) {
    const EntryPoint& query = game.bundle().entries[id];
    if (!query.isQuery())
      continue;
    CAPTURE(query.name);
    const Rows& rows = game.world().rows(query.scope);
    std::vector<int64_t> column(rows.slots, -1);
    game.evaluateColumn(id, column);
    std::vector<int64_t> each(rows.slots);
    rows.forEach([&](Slot row) { each[row] = game.evaluate(id, row).value.value_or(0); });
    REQUIRE(column == each);
    const Slot row = dice.below(rows.slots);
    if (!rows.isLive(row))
      continue;
    const Evaluation explained = game.explain(id, row);
    REQUIRE(explained.value == game.evaluate(id, row).value);
    const auto last = llvm::find_if(llvm::reverse(explained.steps),
                                    [](const ExplainedStep& step) { return step.depth == 0; });
    if (explained.value && last != explained.steps.rend())
      REQUIRE(last->result.value().value == *explained.value);
  }
}

bool isCertain(const Preview& preview) {
  return !preview.isCutShort && llvm::none_of(preview.changes, [](const PreviewLine& line) {
    return line.kind == PreviewLine::Kind::Chance || line.kind == PreviewLine::Kind::Draw;
  });
}

bool metALimitOnRoom(const Game& game) {
  return llvm::any_of(game.report().errors, [](const ScriptError& error) {
    return error.kind == ErrorKind::Timers || error.kind == ErrorKind::TableRows;
  });
}

} // namespace

TEST_CASE("queries: a game that is asked everything goes as one that is asked nothing") {
  for (uint64_t seed = 0; seed < gameCount(6); ++seed) {
    CAPTURE(seed);
    const CompiledGame compiled(randomGame(seed, smallGame(seed)));
    Game asked(compiled.optimised, {seed, 1});
    Game left(compiled.optimised, {seed, 1});
    Dice dice(seed);
    for (Game* game : {&asked, &left})
      game->apply(kTakeACountry);
    for (int day = 0; day < kDaysAsked; ++day) {
      const std::string before = asked.save();
      askEveryQuery(asked, dice);
      asked.waitingEvents(/*withText=*/true);
      for (int round = 0; round < 10; ++round) {
        Command command = someCommand(asked, dice);
        command.player = dice.oneIn(5) ? "stranger" : command.player;
        const CommandResult result = asked.judge(command).result;
        REQUIRE(asked.wouldPass(command) == (result == CommandResult::Ok));
        if (result == CommandResult::Ok || result == CommandResult::Trigger)
          asked.preview(command);
      }
      REQUIRE(asked.checksum() == left.checksum());
      REQUIRE((asked.save() == before));
      REQUIRE(compiled.step(asked) == compiled.step(left));
    }
  }
}

TEST_CASE("queries: a preview with no chance in it is what then happens") {
  std::map<PreviewLine::Kind, int> compared;
  int options = 0;
  for (uint64_t seed = 0; seed < gameCount(16); ++seed) {
    CAPTURE(seed);
    const CompiledGame compiled(randomGame(seed, smallGame(seed)));
    Game game(seed % 2 == 0 ? compiled.optimised : compiled.plain, {seed, 1});
    Dice dice(seed);
    game.apply(kTakeACountry);
    for (int round = 0; round < 30; ++round) {
      if (round % 10 == 9)
        game.step();
      const Command command = someCommand(game, dice);
      CAPTURE(round);
      CAPTURE(command.type);
      const Judgement foreseen = game.judge(command);
      const Preview preview = foreseen.result == CommandResult::Ok ? game.preview(command) : Preview();
      Picture picture(game);
      const Judgement applied = game.apply(command);
      REQUIRE(applied.result == foreseen.result);
      REQUIRE(applied.reason == foreseen.reason);
      if (!isCertain(preview) || metALimitOnRoom(game))
        continue;
      for (const PreviewLine& line : preview.changes) {
        picture.follow(line);
        ++compared[line.kind];
      }
      REQUIRE(picture.differenceFrom(Picture(game)) == "");
      options += command.type == "choose_option" && !preview.changes.empty() ? 1 : 0;
    }
  }
  using enum PreviewLine::Kind;
  for (const PreviewLine::Kind kind : {Field, AddModifier, Create, Destroy, Move, Ask})
    CHECK_MESSAGE(compared[kind] > 0, "no change of kind ", std::to_underlying(kind));
  CHECK(options > 10);
}

TEST_CASE("queries: commands between days replay alike, across saves and on any number of threads") {
  for (uint64_t seed = 0; seed < gameCount(6); ++seed) {
    CAPTURE(seed);
    const CompiledGame compiled(randomGame(seed, smallGame(seed)));
    Game straight(compiled.optimised, {seed, 1});
    Game resumed(compiled.optimised, {seed, 3});
    Dice dice(seed);
    for (int round = 0; round < 5 * kDaysAsked; ++round) {
      const Command command = round == 0 ? kTakeACountry : someCommand(straight, dice);
      REQUIRE(straight.apply(command).result == resumed.apply(command).result);
      if (dice.oneIn(2))
        resumed =
            Game(compiled.optimised, resumed.save(), {.threads = 1 + static_cast<unsigned>(dice.below(4))});
      REQUIRE(straight.checksum() == resumed.checksum());
      if (round % 5 == 4)
        REQUIRE(compiled.step(straight) == compiled.step(resumed));
    }
  }
}

TEST_CASE("queries: the verifier proves that what a host may evaluate changes nothing") {
  const CompiledGame game({{"project.bsm", "name = \"Forged\""},
                           {"schema/world.bsm", "world = { fields = { n = number } }"},
                           {"commands/c.bsm", "c = { trigger = { n > 1 }  effect = { set_n = 2 } }"},
                           {"orders.commands", ""}});
  const auto isRefused = [&](std::string_view cause, auto forge) {
    Bundle bundle = **game.optimised;
    forge(bundle, bundle.entries.front());
    CHECK_THROWS_WITH_AS(VerifiedBundle{bundle}, doctest::Contains(std::string(cause).c_str()), Failure);
  };
  isRefused("changes the world", [](Bundle&, EntryPoint& c) { c.trigger = c.body; });
  isRefused("changes the world", [](Bundle&, EntryPoint& c) { c.traced = c.body; });
  isRefused("changes the world", [](Bundle&, EntryPoint& c) { c.kind = EntryPoint::Kind::Formula; });
  isRefused("changes the world",
            [](Bundle&, EntryPoint& c) { c.options = {{"o", c.trigger, c.body, {}, c.body}}; });
  isRefused("changes the world", [](Bundle& bundle, EntryPoint& c) {
    bundle.languages = {"english"};
    bundle.wordings.add({"key", {c.body}});
  });
  isRefused("index", [](Bundle& bundle, EntryPoint&) { bundle.tracePoints.pop_back(); });
  isRefused("malformed", [](Bundle& bundle, EntryPoint&) { bundle.tracePoints.front().desc = WordingId(7); });
}
