#include "runtime/batch/register_use.h"
#include "support/format.h"
#include "tests/unit/runtime/played_game.h"

#include <doctest/doctest.h>

#include <map>

using namespace bsm;
using namespace bsm::test;

namespace {

constexpr int kDays = 8;

/// Some are large enough for several batches, and for results to be kept for each parent row.
RandomGameOptions variety(uint64_t seed) {
  const bool large = seed % 3 == 0;
  return {.restructures = seed % 4 != 0,
          .faults = seed % 2 == 0,
          .countries = large ? 30U : 6U,
          .provinces = large ? 150U : 40U,
          .groups = large ? 1500U : 300U,
          .dayWork = 20'000};
}

/// Scans that batches run as one pass over all members, and some that look like them but must not be.
constexpr std::string_view kSweeps = R"(
reads_owner = { scope = province  every = 1  effect = {
    set_tax = { every_resident = { limit = { wealth > root.dev }  add = { value = size  divide = prev.roads } } }
} }
reads_what_it_wrote = { scope = province  every = 1  effect = {
    add_roads = 1
    set_tax = { every_resident = { add = prev.roads } }
} }
ends_early = { scope = province  every = 1  effect = {
    if = { limit = { any_resident = { wealth > { value = 3000  divide = { value = size  modulo = 60 } } } }  add_tax = 1 }
} }
nests = { scope = country  every = 1  effect = {
    set_score = { every_owned_province = { add = prev.gold  every_resident = { subtract = wealth } } }
} }
)";

/// Lanes that draw unequally often, with odds and options of their own, and some with no weight at all.
constexpr std::string_view kDraws = R"(
draws.1 = {
    scope = pop  every = 1  chance = 90
    immediate = {
        if = { limit = { job != farmer }  random = { chance = { value = size  modulo = 120 }  add_wealth = 1 } }
        random = { chance = 50  add_wealth = 2 }
    }
    option = { name = a  trigger = { job = clerk }  ai_chance = { value = size  modulo = 3 }  add_wealth = 4 }
    option = { name = b  ai_chance = { value = size  modulo = 40  subtract = 2 }  add_wealth = 8 }
}
)";

/// Scans that batches run in lockstep: with effects, over one table for all lanes, and to choose a member.
constexpr std::string_view kLocksteps = R"(
adds_to_members = { scope = province  every = 1  effect = {
    every_resident = { limit = { job != clerk }  add_wealth = prev.dev  root = { add_roads = 1 } }
} }
walks_a_table = { scope = pop  every = 1  effect = {
    every_country = {
        limit = { gold > prev.wealth }
        save_scope_as = richer
        random = { chance = 40  add_score = prev.size }
        root = { add_wealth = { value = 1  divide = { value = size  modulo = 90 } } }
    }
    if = { limit = { exists = scope:richer  any_country = { gold < prev.wealth } }  add_wealth = scope:richer.gold }
} }
chooses = { scope = province  every = 1  effect = {
    ordered_resident = { limit = { job != farmer }  order_by = { value = size  modulo = 3 }  root = { set_tax = prev.wealth } }
    random_resident = { limit = { job != worker }  root = { add_tax = prev.size } }
    ordered_country = { order_by = { value = gold  modulo = 7  multiply = root.dev }  add_score = 1 }
} }
)";

/// Rules that read and write one row besides their own: a parent, or the same for all.
constexpr std::string_view kSharedRows = R"(
claims = { scope = pop  every = 1  effect = {
    if = { limit = { location.tax > wealth }  add_mood = location.tax  location = { subtract_tax = root.wealth } }
    else = { location = { add_tax = { value = root.size  divide = { value = root.size  modulo = 400 } }  set_coastal = yes } }
    if = { limit = { location.coastal = yes }  add_mood = { every_country = { add = root.location.tax } } }
} }
claims_seldom = { scope = pop  every = 1  trigger = { size < 30  location.dev < 50 }  effect = { location = { add_dev = 20 } } }
claims_in_a_scan = { every = 1  effect = {
    every_pop = { if = { limit = { location.roads < 9 }  location = { add_roads = 1 }  add_mood = location.roads } }
} }
carries = { every = 1  effect = {
    every_pop = {
        set_mood = { value = world.n  multiply = 0.5  add = wealth  if = { limit = { job = farmer }  subtract = size } }
        world = { set_n = prev.mood }
    }
} }
carries_two = { scope = pop  every = 1  effect = {
    world = { add_m = 1 }
    if = { limit = { size > 490 }  world = { set_total = root.wealth } }
    else = { world = { set_total = { value = total  add = root.size  max = 9000  multiply = 0.99 } } }
    add_mood = { value = world.m  location = { every_resident = { add = world.total } } }
} }
carries_seldom = { scope = pop  every = 1  trigger = { wealth > world.n }  effect = { world = { set_n = root.wealth } } }
spends = { scope = country  every = 1  effect = {
    set_gold = 30000
    every_pop = { limit = { root.gold > wealth }  add_mood = 1  root = { subtract_gold = prev.wealth } }
} }
overflows = { scope = pop  every = 1  effect = { world = { set_total = { value = total  multiply = 1.02  add = root.size } } } }
)";

constexpr std::string_view kTradeSchema = R"(
ware = { fields = { worth = { type = number  default = 3 } } }
province = {
    fields = {
        quote = { type = number  per = ware  default = 2 }
        orders = { type = number  per = ware }
        staple = { type = ware  per = job }
        banned = { type = bool  per = ware }
    }
}
pop = { fields = { pantry = { type = number  per = ware  default = 1 }  craves = ware } }
)";

/// Keyed fields at keys that lanes share and keys of their own, while keys come and go.
constexpr std::string_view kTradeActions = R"(
invent = { every = 1  effect = { while = { count = 3  create_ware = { worth = { 1 9 } } } } }
forget = { scope = ware  every = 3  spread = yes  trigger = { worth > 6 }  effect = { destroy = yes } }
stock_up = { scope = province  every = 1  effect = {
    random_ware = { root = { set_staple(farmer) = prev  set_banned(prev) = yes } }
    ordered_ware = { order_by = root.quote(this)  root = { set_staple(clerk) = prev } }
} }
tip = { scope = pop  every = 2  spread = yes  effect = {
    location = { add_orders(staple(root.job)) = { value = root.wealth  multiply = root.wealth } }
} }
)";

constexpr std::string_view kTradeSystems = R"(
shop = { scope = pop  effect = {
    set_craves = location.staple(job)
    add_pantry(craves) = 2
    every_ware = {
        limit = { root.location.banned(this) = no }
        let = { wanted = this  need = { value = root.pantry(this)  add = worth  sqrt = yes } }
        root = {
            location = { add_orders(scope:wanted) = scope:need }
            set_pantry(scope:wanted) = { value = scope:need  pow = 1.5  modulo = location.quote(scope:wanted) }
        }
    }
    set_pantry(craves) = { every_ware = { add = root.pantry(this) } }
    if = { limit = { size < 40 }  move_population = { to = location.owner.capital  amount = 3 } }
} }
haggle = { scope = province  every = 2  spread = yes  effect = {
    every_ware = { root = { add_quote(prev) = { value = orders(prev)  ln = yes }  set_orders(prev) = 1 } }
} }
)";

std::string counts(const Game& game) {
  std::string text;
  const IdVector<EntryId, ScriptCost> costs = game.costs();
  for (const EntryId id : costs.ids())
    text += formatted("{} {} {} {}\n", game.bundle().entries[id].name, costs[id].calls, costs[id].members,
                      costs[id].maxMembers);
  return text;
}

/// Steps the games together, and requires each to be as the first. Gives what the first did.
std::string requireAlike(const CompiledGame& compiled, std::vector<Game>& games, int days = kDays) {
  std::string history;
  for (int day = 1; day <= days; ++day) {
    const std::string expected = compiled.step(games[0]) + counts(games[0]);
    for (size_t variant = 1; variant < games.size(); ++variant) {
      CAPTURE(variant);
      const std::string happened = compiled.step(games[variant]);
      REQUIRE(happened + counts(games[variant]) == expected);
    }
    history += expected;
  }
  return history;
}

/// With the optimiser and without, a row at a time and in batches of each instruction set.
std::string requireAlikeEveryWay(const CompiledGame& compiled, uint64_t seed, int days) {
  std::vector<std::string> sets = instructionSets();
  sets.insert(sets.begin(), "none");
  std::vector<Game> games;
  for (const SharedBundle& bundle : {compiled.plain, compiled.optimised}) {
    // Code that does not fit would give the right result, but lose its batches unnoticed.
    for (const Function& function : (*bundle)->functions)
      if (!std::ranges::contains((*bundle)->codeOf(function), Opcode::Trace, &Instruction::op))
        REQUIRE_MESSAGE(batchFitOf(**bundle, function) == BatchFit::Fits, function.name);
    for (const std::string& set : sets)
      games.emplace_back(bundle, GameOptions{seed, 1, /*measureScripts=*/true, set});
  }
  return requireAlike(compiled, games, days);
}

fixed::Wide total(const Game& game, std::string_view name) {
  const Schema& schema = game.bundle().schema;
  const FieldId field(std::ranges::find(schema.fields, name, &Field::name) - schema.fields.begin());
  fixed::Wide sum = 0;
  game.world().rows(schema.fields[field].table).forEach([&](Slot row) {
    sum += game.world().get(field, row);
  });
  return sum;
}

} // namespace

TEST_CASE("runtime: the number of threads changes nothing") {
  for (uint64_t seed = 0; seed < gameCount(12); ++seed) {
    CAPTURE(seed);
    const CompiledGame compiled(randomGame(seed, variety(seed)));
    std::vector<Game> games;
    for (const unsigned threads : {1, 2, 7})
      games.emplace_back(compiled.optimised,
                         GameOptions{.seed = seed, .threads = threads, .measureScripts = true});
    requireAlike(compiled, games);
  }
}

TEST_CASE("runtime: batches, instruction sets and the optimiser change no state, error or count") {
  std::string history;
  for (uint64_t seed = 1000; seed < 1000 + gameCount(40); ++seed) {
    CAPTURE(seed);
    GameFiles files = randomGame(seed, variety(seed));
    files["actions/sweeps.bsm"] = kSweeps;
    files["actions/locksteps.bsm"] = kLocksteps;
    files["events/draws.bsm"] = kDraws;
    history += requireAlikeEveryWay(CompiledGame(files), seed, kDays);
  }
  for (const char* fault : {"division by zero", "too large", "[scan]", "[loop]", "[work]", "[day-work]",
                            "[action-depth]", "[move-requests]", "[bad-move]", "[timers]"})
    CHECK_MESSAGE(history.contains(fault), "no game met ", std::string(fault));
}

TEST_CASE("runtime: nor do they, or threads, in a game of keyed fields") {
  for (uint64_t seed = 5000; seed < 5000 + gameCount(4); ++seed) {
    CAPTURE(seed);
    GameFiles files = randomGame(seed, {.faults = seed % 2 == 0, .provinces = 100, .groups = 700});
    files["schema/trade.bsm"] = kTradeSchema;
    files["actions/trade.bsm"] = kTradeActions;
    files["systems/trade.bsm"] = kTradeSystems;
    const CompiledGame compiled(files);
    requireAlikeEveryWay(compiled, seed, kDays);
    std::vector<Game> games;
    for (const unsigned threads : {1, 3})
      games.emplace_back(compiled.optimised, GameOptions{.seed = seed, .threads = threads});
    requireAlike(compiled, games);
  }
}

TEST_CASE("runtime: nor do they where rows take turns at a row that they share") {
  std::map<std::string, uint64_t> batched;
  for (uint64_t seed = 6000; seed < 6000 + gameCount(4); ++seed) {
    CAPTURE(seed);
    GameFiles files =
        randomGame(seed, {.faults = seed % 2 == 0, .provinces = 2000, .groups = 2000, .smallRules = 4});
    files["actions/shared.bsm"] = kSharedRows;
    const CompiledGame compiled(files);
    requireAlikeEveryWay(compiled, seed, /*days=*/3);
    Game game(compiled.optimised, {.seed = seed, .measureScripts = true});
    compiled.step(game);
    for (const auto& [entry, cost] : llvm::zip(game.bundle().entries, game.costs()))
      batched[entry.name] += cost.batched;
  }
  for (const char* rule : {"claims", "claims_seldom", "claims_in_a_scan", "carries", "carries_two", "spends"})
    CHECK_MESSAGE(batched[rule] > 1000, std::string(rule));
}

TEST_CASE("runtime: nor do they where rows write each other, and numbers are near the largest") {
  for (uint64_t seed = 4000; seed < 4000 + gameCount(16); ++seed) {
    CAPTURE(seed);
    const GameFiles files = randomGame(
        seed, {.faults = false, .countries = 26, .provinces = 70, .groups = 200, .smallRules = 100});
    requireAlikeEveryWay(CompiledGame(files), seed, /*days=*/2);
  }
}

TEST_CASE("runtime: a game that is saved and loaded every day plays as one that is not") {
  for (uint64_t seed = 2000; seed < 2000 + gameCount(12); ++seed) {
    CAPTURE(seed);
    const CompiledGame compiled(randomGame(seed, variety(seed)));
    Game unbroken(compiled.optimised, {.seed = seed});
    Game resumed(compiled.optimised, {.seed = seed});
    for (int day = 1; day <= 2 * kDays; ++day) {
      resumed = Game(day % 2 == 0 ? compiled.optimised : compiled.plain, resumed.save(), {});
      REQUIRE(resumed.checksum() == unbroken.checksum());
      REQUIRE(compiled.step(resumed) == compiled.step(unbroken));
    }
    REQUIRE(resumed.checksum() == Game(compiled.optimised, unbroken.save(), {}).checksum());
  }
}

TEST_CASE("runtime: moves keep the people and the fields under `sum`") {
  uint64_t moved = 0;
  for (uint64_t seed = 3000; seed < 3000 + gameCount(20); ++seed) {
    CAPTURE(seed);
    const CompiledGame compiled(randomGame(seed, {.conserves = true, .dayWork = 20'000}));
    Game game(compiled.optimised, {.seed = seed});
    const fixed::Wide people = total(game, "size");
    const fixed::Wide wealth = total(game, "wealth");
    for (int day = 1; day <= kDays; ++day) {
      compiled.step(game);
      moved += game.report().moves.people;
      REQUIRE((total(game, "size") == people));
      REQUIRE((total(game, "wealth") == wealth));
    }
  }
  CHECK(moved > 100'000);
}
