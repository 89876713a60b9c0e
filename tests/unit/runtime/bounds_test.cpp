#include "runtime/world/slot_bits.h"
#include "support/format.h"
#include "tests/unit/runtime/played_game.h"

#include <doctest/doctest.h>

#include <random>
#include <set>

using namespace bsm;
using namespace bsm::test;

namespace {

/// Long bodies in each place where a batch has to count their steps: a sweep, a hoist, a scan that can end
/// early, one inside another, and a call.
std::string longRules() {
  std::string adds;
  std::string tests;
  for (int count = 0; count < 20; ++count) {
    adds += " add = 1";
    tests += " size > 9";
  }
  return formatted(R"(
swept = {{ scope = province  every = 1  effect = {{
    set_tax = {{ every_resident = {{ limit = {{ size > 200 }} {0} }} }} }} }}
hoisted = {{ scope = pop  every = 1  effect = {{
    set_mood = {{ location = {{ add = dev  multiply = owner.k  if = {{ limit = {{ roads > 2 }} {0} {0} }} }} }} }} }}
ends = {{ scope = province  every = 1  trigger = {{ any_resident = {{ {1} size > 400 }} }}  effect = {{ add_tax = 1 }} }}
nested = {{ every = 1  effect = {{ every_province = {{ set_tax = {{ every_resident = {{ {0} add = prev.tax }} modulo = 7 }} }} }} }}
)",
                   adds, tests);
}

GameFiles gameWithLimit(uint64_t seed, std::string_view key, uint64_t limit) {
  GameFiles files = randomGame(seed, {.faults = false, .provinces = 90, .groups = 900, .dayWork = 20'000});
  files["actions/long.bsm"] = longRules();
  std::string& manifest = files["project.bsm"];
  manifest.insert(manifest.rfind('}'), formatted(" {} = {} ", key, limit));
  return files;
}

} // namespace

TEST_CASE("runtime: the limits on steps and names stop every way of running at the same statement") {
  const std::array<std::pair<std::string_view, uint64_t>, 4> limits{
      {{"steps", 20'000}, {"steps", 3'000}, {"day_steps", 300'000}, {"timer_names", 20}}};
  std::mt19937_64 random(1);
  std::string history;
  for (uint64_t seed = 0; seed < gameCount(24); ++seed) {
    CAPTURE(seed);
    const auto [key, most] = limits[seed % limits.size()];
    const CompiledGame compiled(gameWithLimit(seed, key, random() % most));
    Game plain(compiled.plain, {.seed = seed, .threads = 1, .instructionSet = "none"});
    Game batched(compiled.optimised, {.seed = seed, .threads = 1});
    Game resumed(compiled.optimised, {.seed = seed, .threads = 3});
    for (int day = 1; day <= 4; ++day) {
      const std::string expected = compiled.step(plain);
      REQUIRE(compiled.step(batched) == expected);
      REQUIRE(compiled.step(resumed) == expected);
      resumed = Game(compiled.plain, resumed.save(), {.threads = 3});
      history += expected;
    }
  }
  for (const char* fault : {"[steps]", "[day-steps]", "[timer-names]"})
    CHECK_MESSAGE(history.contains(fault), "no game met ", std::string(fault));
}

TEST_CASE("runtime: a game that is restarted plays as a new one") {
  for (uint64_t seed = 0; seed < gameCount(10); ++seed) {
    CAPTURE(seed);
    const CompiledGame compiled(randomGame(seed, {.dayWork = 20'000}));
    Game reused(compiled.optimised, {.seed = seed + 1});
    for (const int days : {1, 6, 6}) {
      reused.submit({"left", "observe"});
      reused.restart(seed + days);
      Game fresh(compiled.optimised, {.seed = seed + days});
      for (int day = 1; day <= days; ++day)
        REQUIRE(compiled.step(reused) == compiled.step(fresh));
      REQUIRE(reused.save() == fresh.save());
    }
  }
}

TEST_CASE("runtime: the next live slot is found across gaps of any length") {
  std::mt19937_64 random(1);
  for (const Slot count : {1U, 64U, 65U, 4096U, 300'000U, 20'000'000U}) {
    SlotBits bits;
    bits.resize(count);
    std::set<Slot> model;
    for (int round = 0; round < 2000; ++round) {
      const Slot slot = random() % (count + 1);
      const auto next = model.lower_bound(slot);
      REQUIRE(bits.firstFrom(slot) == (next == model.end() ? SlotBits::kNone : *next));
      if (next != model.end() && random() % 2 == 0) {
        bits.erase(*next);
        model.erase(next);
      } else if (slot < count) {
        bits.insert(slot);
        model.insert(slot);
      }
    }
  }
}
