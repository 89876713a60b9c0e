#include "backend/compile.h"
#include "frontend/workspace.h"
#include "runtime/include/bsm/runtime.h"
#include "support/files.h"
#include "support/format.h"

#include <doctest/doctest.h>

namespace {

using bsm::formatted;
using OwnedBundle = std::unique_ptr<bsm_bundle, decltype(&bsm_bundle_free)>;

const std::string kCourt = BSM_SOURCE_DIR "/tests/fixtures/court";

/// With these files in place of its own, or beside them.
OwnedBundle court(const std::map<std::string, std::string>& files = {}) {
  bsm::Workspace workspace({.path = kCourt});
  for (const auto& [path, text] : files)
    workspace.setOverlay(bsm::joinPath(kCourt, path), text);
  workspace.check();
  const std::string bytes = encodeBundle(compile(workspace).bundle);
  return {bsm_bundle_load(bytes.data(), bytes.size(), nullptr), bsm_bundle_free};
}

/// A command from alice.
struct Order : bsm_command {
  Order(const char* name, std::vector<bsm_argument> given)
      : bsm_command{"alice", name}, kept(std::move(given)) {
    arguments = kept.data();
    argument_count = kept.size();
  }
  Order(const Order&) = delete;

  std::vector<bsm_argument> kept;
};

const Order kTakeRed("choose_country", {{"country", "red"}});
const Order kInvest("invest", {{"country", "red"}, {"province", "north"}, {"amount", "30"}});
const Order kOverspend("invest", {{"country", "red"}, {"province", "north"}, {"amount", "500"}});

/// A game, and what it answers as text.
class Engine {
public:
  explicit Engine(const OwnedBundle& bundle = court())
      : game_(bsm_game_create(bundle.get(), 0, 1, nullptr), bsm_game_free) {}

  auto operator()(auto function, auto... arguments) const {
    bsm_error* error = nullptr;
    const auto result = function(game_.get(), arguments..., &error);
    REQUIRE_MESSAGE(result, std::string(bsm_error_message(error)));
    return result;
  }
  auto list(auto function, auto... arguments) const {
    size_t count = 0;
    const auto* first = (*this)(function, arguments..., &count);
    return std::span(first, count);
  }
  std::string refusal(auto function, auto... arguments) const {
    bsm_error* error = nullptr;
    REQUIRE_FALSE(function(game_.get(), arguments..., &error));
    const std::unique_ptr<bsm_error, decltype(&bsm_error_free)> owned(error, bsm_error_free);
    return bsm_error_message(error);
  }

  bsm_handle find(bsm_kind kind, const char* table, const char* name) const {
    return (*this)(bsm_game_find, kind, table, name)->handle;
  }
  std::string spell(bsm_datum value) const { return (*this)(bsm_game_spell, value); }
  std::string get(const char* table, const char* field, bsm_serial row, int64_t key = 0) const {
    bsm_datum value{};
    (*this)(bsm_game_get, find(BSM_FIELD, table, field), row, key, &value);
    return spell(value);
  }
  uint64_t checksum() const {
    uint64_t sum = 0;
    (*this)(bsm_game_checksum, &sum);
    return sum;
  }

  std::string namesOf(bsm_kind kind) const {
    std::string text;
    for (const bsm_item& item : list(bsm_game_list, kind)) {
      text += item.name;
      for (const bsm_part& part : std::span(item.parts, item.part_count))
        text += formatted("/{}{}", part.name, (part.flags & BSM_CONTROLLED) != 0 ? "!" : "");
      text += ' ';
    }
    return text;
  }

  std::string describe(std::span<const bsm_step> steps) const {
    std::string text;
    for (const bsm_step& step : steps)
      text += formatted("{} {} [{}] {}\n", step.depth, step.desc ? step.desc : step.text, spell(step.row),
                        spell(step.result));
    return text;
  }

  std::string preview(const Order& order) const {
    constexpr std::array kWords{"sets",     "joins", "leaves", "adds", "removes", "creates",
                                "destroys", "moves", "fires",  "asks", "chance",  "draws"};
    const bsm_preview* preview = (*this)(bsm_game_preview, &order);
    std::string text;
    for (const bsm_change& line : std::span(preview->changes, preview->change_count))
      text += formatted("{} {} {}.{}({}) {}>{} {}d\n", line.depth, kWords[line.kind], spell(line.row),
                        line.name, spell(line.key), spell(line.before), spell(line.after), line.days);
    for (const bsm_script_error& error : std::span(preview->errors, preview->error_count))
      text += formatted("{}\n", error.message);
    return preview->cut_short ? text + "..." : text;
  }

private:
  std::unique_ptr<bsm_game, decltype(&bsm_game_free)> game_;
};

std::string previewOf(const std::string& effect) {
  return Engine(court({{"commands/try.bsm", "try = { effect = { " + effect + " } }"}}))
      .preview(Order("try", {}));
}

} // namespace

TEST_CASE("the C API lists what the content defines, and reads it by handles") {
  const Engine engine;
  CHECK(engine.namesOf(BSM_TABLE) == "world country province ");
  CHECK(engine.namesOf(BSM_ENUMERATION) == "good/grain/iron ");
  CHECK(engine.namesOf(BSM_FIELD) == "gold price threat dev owner distance held_by ");
  CHECK(engine.namesOf(BSM_COMMAND) ==
        "choose_country/country observe enable_ironman choose_option/id/option "
        "invest/country!/province/amount settle/country raze/province ");
  CHECK(engine.namesOf(BSM_EVENT) == "welcome flood/dam/pray ");
  CHECK(engine.namesOf(BSM_MODIFIER) == "boom/yield blight/yield ");
  CHECK(engine.namesOf(BSM_LANGUAGE) == "english german ");
  CHECK(engine(bsm_game_find, BSM_FIELD, "country", "price")->key ==
        engine.find(BSM_ENUMERATION, nullptr, "good"));

  CHECK(engine.get("country", "price", 0, 0) == "2");
  CHECK(engine.get("country", "price", 0, 1) == "5");
  CHECK(engine.get("province", "owner", 2) == "blue");
  CHECK(engine.get("province", "held_by", 2) == "none");
  CHECK(std::ranges::equal(
      engine.list(bsm_game_members, engine.find(BSM_COLLECTION, "country", "owned_province"), 0),
      std::array{1, 2}));
  CHECK(std::ranges::equal(engine.list(bsm_game_members, engine.find(BSM_COLLECTION, "country", "ally"), 0),
                           std::array{2}));

  engine(bsm_game_apply, &kTakeRed);
  engine(bsm_game_apply, &kInvest);
  const std::span active = engine.list(bsm_game_modifiers, engine.find(BSM_TABLE, nullptr, "province"), 0);
  REQUIRE(active.size() == 1);
  CHECK(active[0].modifier == engine.find(BSM_MODIFIER, nullptr, "boom"));
  CHECK(active[0].multiplier == 2 * BSM_SCALE);
  CHECK(active[0].end_day == 3);
  const bsm_player alice = engine.list(bsm_game_players).back();
  CHECK(formatted("{} {} {}", alice.name, alice.role, alice.countries[0]) == "alice human red");
}

TEST_CASE("the C API refuses names, handles, rows and keys that are not there") {
  const Engine engine;
  const bsm_handle price = engine.find(BSM_FIELD, "country", "price");
  bsm_datum value{};
  bsm_column column{};
  CHECK(engine.refusal(bsm_game_find, BSM_RULE, "country", "incme") ==
        "`country` has no formula or condition `incme`; did you mean `income`?");
  CHECK(engine.refusal(bsm_game_get, price, 9, 0, &value) == "`country` has no live row with the serial 9");
  CHECK(engine.refusal(bsm_game_get, price, 0, 2, &value) == "`country.price` has no key 2");
  CHECK(engine.refusal(bsm_game_evaluate, price, 0, &value.raw) ==
        "the handle is that of `price`, which is no formula or condition");
  CHECK(engine.refusal(bsm_game_column, "country", "price", &column) ==
        "`country.price` is a keyed field, which bsm_game_get reads");
  CHECK(engine.refusal(bsm_game_preview, &kInvest) ==
        "the command would be refused: `alice` does not control country:red");
  CHECK(engine.refusal(bsm_game_preview, &kTakeRed) ==
        "`choose_country` has no preview, since it is not a script");
}

TEST_CASE("the C API says what a bundle of format 1 lacks, and answers the rest") {
  const Engine engine(
      {bsm_bundle_load_file(BSM_SOURCE_DIR "/tests/fixtures/scripts.bsmb", nullptr), bsm_bundle_free});
  CHECK(
      engine.refusal(bsm_game_find, BSM_RULE, "country", "income").starts_with("this bundle is of format 1"));
  CHECK(engine.refusal(bsm_game_set_language, "english").starts_with("this bundle is of format 1"));
  engine(bsm_game_apply, &kTakeRed);
  const Order raze("raze", {{"country", "red"}, {"target", "p2"}});
  CHECK(std::string(engine(bsm_game_judge, &raze)->reason) == "its trigger does not hold");
  CHECK(engine.preview(raze) == "0 destroys p2.(0) 0>0 0d\n");
}

TEST_CASE("the C API evaluates and explains") {
  const Engine engine;
  engine(bsm_game_apply, &kTakeRed);
  engine(bsm_game_apply, &kInvest);
  int64_t value = 0;
  engine(bsm_game_evaluate, engine.find(BSM_RULE, "country", "income"), 0, &value);
  CHECK(value == 5 * BSM_SCALE);
  engine(bsm_game_set_language, "german");
  CHECK(std::string(engine(bsm_game_text, "quit")) == "Beenden");
  CHECK(std::string(engine(bsm_game_text, "flood.title")) == "flood.title");
  CHECK(engine.describe(engine.list(bsm_game_explain, engine.find(BSM_RULE, "province", "output"), 0)) ==
        "0 value = dev [north] 2\n"
        "0 Lage in north [north] 3\n"
        "1 value = modifier:yield [north] 1\n"
        "2 boom [north] 1\n"
        "0 subtract = distance [north] 3\n");

  std::array<int64_t, 4> values{7, 7, 7, 7};
  engine(bsm_game_evaluate_column, engine.find(BSM_RULE, "province", "is_grown"), values.data(),
         values.size());
  CHECK(values == std::array<int64_t, 4>{0, 1, 1, 0});
  const bsm_handle thinness = engine.find(BSM_RULE, "province", "thinness");
  CHECK(engine.refusal(bsm_game_evaluate_column, thinness, values.data(), values.size())
            .ends_with("division by zero (on province:isle)"));
  CHECK(values == std::array<int64_t, 4>{0, BSM_SCALE / 2, BSM_SCALE / 2, 0});
  CHECK(engine.refusal(bsm_game_evaluate_column, thinness, values.data(), 3) ==
        "`count` is 3, but `province` has 4 slots");
  CHECK(engine(bsm_game_report)->error_count == 0);
}

TEST_CASE("the C API tests a button, previews it, and applies it while paused") {
  const Engine engine;
  engine(bsm_game_apply, &kTakeRed);
  const uint64_t before = engine.checksum();
  bool passes = false;
  engine(bsm_game_test, &kInvest, &passes);
  CHECK(passes);
  engine(bsm_game_test, &kOverspend, &passes);
  CHECK_FALSE(passes);
  const bsm_verdict* verdict = engine(bsm_game_judge, &kOverspend);
  CHECK(std::string(verdict->result) == "trigger");
  CHECK(engine.describe({verdict->failed, 1}) == "1 We can pay 500 [red] no\n");
  CHECK(engine.preview(kInvest) == "0 sets red.gold(0) 101>71 0d\n"
                                   "0 sets red.price(grain) 2>3 0d\n"
                                   "0 sets north.dev(0) 1>2 0d\n"
                                   "0 adds north.boom(0) 0>2 3d\n"
                                   "0 asks north.flood(0) 0>red 5d\n");
  CHECK(engine.preview(Order("settle", {{"country", "red"}})) == "0 creates ~3.(0) 0>0 0d\n"
                                                                 "0 sets ~3.owner(0) none>red 0d\n"
                                                                 "0 leaves red.ally(0) 0>blue 0d\n"
                                                                 "0 fires red.welcome(0) 0>0 2d\n");
  CHECK(engine.checksum() == before);

  CHECK(std::string(engine(bsm_game_apply, &kInvest)->result) == "ok");
  engine(bsm_game_apply, &kOverspend);
  CHECK(engine.get("country", "gold", 0) == "71");
  CHECK(engine(bsm_game_report)->command_count == 3);
  CHECK(std::string(engine(bsm_game_command_reason, 2)).starts_with("We can pay 500: "));

  const bsm_event event = engine.list(bsm_game_events).front();
  CHECK(formatted("{} {}: {}={}", event.id, event.title, event.saved[3].name,
                  engine.spell(event.saved[3].value)) == "1 A flood in north: lord=red");
  CHECK(formatted("{} {}, {} {}", event.choices[0].text, event.choices[0].available, event.choices[1].text,
                  event.choices[1].available) == "Build a dam false, Pray true");
  CHECK(engine.preview(Order("choose_option", {{"id", "1"}, {"option", "pray"}})) ==
        "0 chance world.(0) 0>25 0d\n"
        "1 sets north.dev(0) 2>3 0d\n"
        "0 chance world.(0) 0>75 0d\n"
        "1 adds north.blight(0) 0>1 0d\n");
}

TEST_CASE("a preview shows chances, and is bounded") {
  CHECK(previewOf("country:red = { random = { chance = 30  add_gold = 1 }  add_gold = { 2 6 } }") ==
        "0 chance world.(0) 0>30 0d\n"
        "1 sets red.gold(0) 100>101 0d\n"
        "0 draws world.(0) 2>6 0d\n"
        "0 sets red.gold(0) 100>104 0d\n");
  CHECK(previewOf(
            "country:red = { random_owned_province = { save_scope_as = it } }  scope:it = { add_dev = 1 }") ==
        "0 chance world.(0) 0>50 0d\n"
        "1 sets north.dev(0) 1>2 0d\n"
        "0 chance world.(0) 0>50 0d\n"
        "1 sets south.dev(0) 2>3 0d\n");
  CHECK(previewOf("country:red = { add_gold = 1  add_gold = { value = 1  divide = 0 }  add_gold = 1 }") ==
        "0 sets red.gold(0) 100>101 0d\ndivision by zero\n");
  CHECK(previewOf(
            "while = { count = 20  random_province = { save_scope_as = it }  scope:it = { add_dev = 1 } }")
            .ends_with("..."));
}

TEST_CASE("the C API checks a column that the engine writes, and keeps it") {
  const Engine engine;
  const bsm_handle distance = engine.find(BSM_FIELD, "province", "distance");
  const uint64_t before = engine.checksum();
  const std::array<int64_t, 4> fraction{0, BSM_SCALE, 1, 0};
  const std::array<uint32_t, 4> strangers{0, 1, 2, 3};
  CHECK(engine.refusal(bsm_game_write_column, distance, 0, fraction.data(), 4) ==
        "`province.distance` cannot hold the cell of slot 2, which is 1");
  CHECK(engine.refusal(bsm_game_write_column, engine.find(BSM_FIELD, "province", "held_by"), 0,
                       strangers.data(),
                       4) == "`province.held_by` cannot hold the cell of slot 3, which is 3");
  CHECK(engine.refusal(bsm_game_write_column, engine.find(BSM_FIELD, "province", "dev"), 0, fraction.data(),
                       4) == "`province.dev` is for scripts to write, since it has no `writer = engine`");
  CHECK(engine.checksum() == before);

  const std::array<int64_t, 4> whole{-1, 0, 2 * BSM_SCALE, 0};
  engine(bsm_game_write_column, distance, 0, whole.data(), 4);
  engine(bsm_game_write_column, engine.find(BSM_FIELD, "country", "threat"), 1, whole.data(), 3);
  CHECK(engine.checksum() != before);
  engine(bsm_game_swap, court().get());
  CHECK(engine.get("province", "distance", 1) == "2");
  CHECK(engine.get("country", "threat", 1, 1) == "2");
  CHECK(engine.get("country", "threat", 1, 0) == "0");
}

TEST_CASE("the C API swaps a running game's content") {
  const Engine engine;
  engine(bsm_game_apply, &kTakeRed);
  engine(bsm_game_apply, &kInvest);
  engine(bsm_game_set_language, "german");
  const bsm_handle old = engine.find(BSM_RULE, "country", "income");
  const uint64_t before = engine.checksum();
  CHECK(engine.refusal(bsm_game_swap, court({{"project.bsm", "name = \"Other\""}}).get()).find("Other") !=
        std::string::npos);
  CHECK(engine.checksum() == before);

  engine(bsm_game_swap,
         court({{"modifiers/rules.bsm",
                 "boom = { scope = province  yield = 2 }  blight = { scope = province  yield = 0 }"},
                {"events/rules.bsm", "welcome = { scope = country }  flood = { scope = province }"}})
             .get());
  int64_t value = 0;
  CHECK(engine.refusal(bsm_game_evaluate, old, 0, &value).ends_with("look it up again"));
  engine(bsm_game_evaluate, engine.find(BSM_RULE, "country", "income"), 0, &value);
  CHECK(value == 8 * BSM_SCALE);
  CHECK(std::string(engine(bsm_game_text, "quit")) == "Beenden");
  const std::span losses = engine.list(bsm_game_losses);
  REQUIRE(losses.size() == 1);
  CHECK(std::string(losses[0].name) == "flood");
}
