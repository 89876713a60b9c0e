#include "runtime/batch/register_use.h"
#include "support/archive.h"
#include "support/failure.h"
#include "tests/unit/runtime/played_game.h"

#include <doctest/doctest.h>
#include <llvm/Support/raw_ostream.h>

#include <random>

using namespace bsm;
using namespace bsm::test;

namespace {

CompiledGame withRules(const std::string& file, const std::string& rules) {
  GameFiles files = randomGame(0);
  std::erase_if(files, [](const auto& each) { return each.first.contains("s/"); });
  files[file] = rules;
  return CompiledGame(files);
}

/// Why the bundle is refused once `change` has been made to its first instruction with that opcode.
std::string refusal(const CompiledGame& game, Opcode op,
                    llvm::function_ref<void(Instruction&, Bundle&)> change) {
  Bundle bundle = **game.optimised;
  const auto found = std::ranges::find(bundle.code, op, &Instruction::op);
  REQUIRE(found != bundle.code.end());
  change(*found, bundle);
  try {
    const VerifiedBundle verified(std::move(bundle));
  } catch (const Failure& failure) {
    return failure.what();
  }
  return "";
}

bool says(const std::string& message, std::string_view part) { return message.contains(part); }

/// Gives what happened.
std::string play(const CompiledGame& compiled, Game game) {
  std::string history;
  for (int day = 0; day < 2; ++day)
    history += compiled.step(game);
  game.dump(llvm::nulls());
  game.waitingEvents();
  game.save();
  return history;
}

/// Whether the function fits batches once `change` has been made to the first instruction with that opcode.
BatchFit fit(const CompiledGame& game, Opcode op, llvm::function_ref<void(Instruction&)> change) {
  Bundle bundle = **game.optimised;
  const auto found = std::ranges::find(bundle.code, op, &Instruction::op);
  REQUIRE(found != bundle.code.end());
  change(*found);
  const VerifiedBundle verified(std::move(bundle));
  return batchFitOf(*verified, *verified->functions.begin());
}

} // namespace

TEST_CASE("runtime: the verifier refuses code that is unsafe or unbounded") {
  const CompiledGame game =
      withRules("hooks/h.bsm", "h = { effect = { every_country = { limit = { gold > 1 } set_k = 2 } } }");
  CHECK(refusal(game, Opcode::Return, [](Instruction&, Bundle&) {}) == "");
  CHECK(says(refusal(game, Opcode::LoadNumber, [](Instruction& i, Bundle&) { i.b = 999; }), "register"));
  CHECK(says(refusal(game, Opcode::LoadNumber, [](Instruction& i, Bundle&) { i.x = 999; }), "index"));
  CHECK(says(refusal(game, Opcode::LoadNumber, [](Instruction& i, Bundle&) { i.b = kRoot; }), "types"));
  CHECK(says(refusal(game, Opcode::IfLessEqual, [](Instruction& i, Bundle&) { i.y = 0; }), "wrong way"));
  CHECK(says(refusal(game, Opcode::Next, [](Instruction& i, Bundle&) { i.y = 0; }), "scan"));
  CHECK(says(refusal(game, Opcode::Return, [](Instruction& i, Bundle&) { i = {Opcode::RejectMove}; }),
             "no Return"));
  const auto recurse = [](Instruction& i, Bundle&) { i = {Opcode::Call, i.a}; };
  CHECK(says(refusal(game, Opcode::LoadNumber, recurse), "calls itself"));
}

TEST_CASE("runtime: the verifier keeps a system to its own row") {
  const CompiledGame game =
      withRules("systems/s.bsm", "s = { scope = country  effect = { set_score = overlord.gold } }");
  const auto writesAnother = [](Instruction& i, Bundle&) { i.b = (&i)[-1].b; };
  const auto readsWhatItWrites = [](Instruction& i, Bundle&) { i.x = (&i)[-1].x; };
  const auto destroys = [](Instruction& i, Bundle& bundle) {
    i = {.op = Opcode::Destroy, .x = bundle.schema.playable.index};
  };
  CHECK(says(refusal(game, Opcode::StoreNumber, writesAnother), "own row"));
  CHECK(says(refusal(game, Opcode::StoreNumber, readsWhatItWrites), "own row"));
  CHECK(says(refusal(game, Opcode::StoreNumber, destroys), "own row"));
}

TEST_CASE("runtime: the verifier checks keyed fields, defaults, multipliers and spread rules") {
  const CompiledGame game(
      {{"project.bsm", "name = \"Keys\""},
       {"orders.commands", ""},
       {"schema/s.bsm", "enums = { kind = { a b } }  ware = { fields = { worth = number  open = bool "
                        "rate = { type = number  per = kind } } }"},
       {"setup/s.bsm", "ware = { salt = { rate = { b = 2 } } }"},
       {"modifiers/m.bsm", "dear = { scope = ware  markup = 2 }"},
       {"actions/a.bsm",
        "a = { scope = ware  every = 2  spread = yes  effect = { set_worth = rate(a) "
        "if = { limit = { open = yes }  add_modifier = { name = dear  multiplier = worth } } "
        "add_worth = modifier:markup } }"}});
  const auto refuses = [&](Opcode op, std::string_view why, auto change) {
    return says(refusal(game, op, change), why);
  };
  const auto fieldOf = [](Instruction& i, Bundle& bundle) -> Field& {
    return bundle.schema.fields[FieldId(i.x)];
  };
  using enum Opcode;
  CHECK(refusal(game, LoadKeyed, [](Instruction&, Bundle&) {}) == "");
  CHECK(refuses(LoadKeyed, "types", [](Instruction& i, Bundle&) { i.c = kRoot; }));
  CHECK(refuses(LoadKeyed, "types", [](Instruction& i, Bundle&) { i = {LoadNumber, i.a, i.b, 0, i.x}; }));
  CHECK(refuses(LoadKeyed, "field `rate`", [&](Instruction& i, Bundle& b) { fieldOf(i, b).key = Type{}; }));
  CHECK(refuses(LoadKeyed, "setup",
                [](Instruction& i, Bundle& b) { b.setup.keyedCells[FieldId(i.x)][0].key = 2; }));
  CHECK(refuses(LoadKeyed, "world_mb", [](Instruction&, Bundle& b) { b.settings.limits.worldMb = 0; }));
  CHECK(refuses(LoadByte, "field `open`", [&](Instruction& i, Bundle& b) { fieldOf(i, b).initial = 2; }));
  CHECK(refuses(StoreNumber, "engine",
                [&](Instruction& i, Bundle& b) { fieldOf(i, b).isWrittenByEngine = true; }));
  CHECK(refuses(Multiplier, "hands on", [](Instruction&, Bundle& b) { b.modifiers[0].multiplier = {}; }));
  CHECK(refuses(Multiplier, "hands on", [](Instruction& i, Bundle& b) {
    i.op = Pass;
    b.savedNames.emplace_back("passed");
  }));
  CHECK(refuses(Return, "entry point", [](Instruction&, Bundle& b) { b.entries.begin()->every = 0; }));
}

TEST_CASE("runtime: batches leave code to the interpreter that is safe, but not as they need it") {
  const CompiledGame sums =
      withRules("actions/a.bsm",
                "a = { scope = country  effect = { set_gold = { every_owned_province = { add = dev } } } }");
  CHECK(fit(sums, Opcode::Add, [](Instruction&) {}) == BatchFit::Fits);
  CHECK(fit(sums, Opcode::Add, [](Instruction& i) { i.op = Opcode::Multiply; }) == BatchFit::LeaksFromRegion);
  CHECK(fit(sums, Opcode::Add, [](Instruction& i) { i.c = i.a; }) == BatchFit::LeaksFromRegion);
  CHECK(fit(sums, Opcode::Copy, [](Instruction& i) { i.b = i.a; }) == BatchFit::ReadsUnset);

  const CompiledGame branches = withRules(
      "actions/a.bsm",
      "a = { scope = country  effect = { set_gold = { if = { limit = { at_war = yes } add = k } } } }");
  CHECK(fit(branches, Opcode::LoadNumber, [](Instruction&) {}) == BatchFit::Fits);
  const auto loadsIntoTheSum = [](Instruction& i) { i.a = (&i)[1].c = (&i)[1].a; };
  CHECK(fit(branches, Opcode::LoadNumber, loadsIntoTheSum) == BatchFit::OverwritesParked);
}

TEST_CASE("runtime: a Draw without its flag cuts its bounds, as those of older bundles do") {
  const CompiledGame game = withRules("hooks/h.bsm", "h = { effect = { set_n = { 1.25 1.75 } } }");
  const auto drawn = [&](uint32_t flag) {
    Bundle bundle = **game.optimised;
    std::ranges::find(bundle.code, Opcode::Draw, &Instruction::op)->x = flag;
    const FieldId n = bundle.schema.tables[kWorld].fields.front();
    Game played(std::make_shared<VerifiedBundle>(std::move(bundle)));
    played.step();
    return Fixed{played.world().get(n, kWorldRow)}.toDouble();
  };
  CHECK(drawn(0) == 1);
  CHECK(drawn(1) >= 1.25);
}

TEST_CASE("runtime: changed code is refused, or runs safely and alike in batches") {
  std::mt19937_64 random(1);
  size_t ran = 0;
  for (uint64_t seed = 0; seed < gameCount(4); ++seed) {
    const unsigned smallRules = seed % 2 == 0 ? 0 : 8;
    const CompiledGame compiled(
        randomGame(seed, {.faults = false, .provinces = 30, .groups = 100, .smallRules = smallRules}));
    for (int round = 0; round < 150; ++round) {
      Bundle bundle = **compiled.optimised;
      bundle.settings.limits.dayWork = bundle.settings.limits.scan = bundle.settings.limits.work = 20'000;
      Instruction& i = bundle.code[random() % bundle.code.size()];
      const int change = static_cast<int>(random() % 9) - 4;
      switch (random() % 6) {
      case 0: i.op = static_cast<Opcode>(static_cast<int>(i.op) + change); break;
      case 1: i.a += change; break;
      case 2: i.b += change; break;
      case 3: i.c += change; break;
      case 4: i.x += change; break;
      default: i.y += change;
      }
      try {
        const SharedBundle changed = std::make_shared<VerifiedBundle>(std::move(bundle));
        CAPTURE(seed);
        CAPTURE(round);
        const std::string inBatches = play(compiled, Game(changed, {.threads = 1}));
        REQUIRE(inBatches == play(compiled, Game(changed, {.threads = 1, .instructionSet = "none"})));
        ++ran;
      } catch (const Failure& failure) {
        CHECK(says(failure.what(), "the bundle is not valid"));
      }
    }
  }
  CHECK(ran > 50);
}

TEST_CASE("runtime: a save that is changed behind its checksum is refused, or runs safely") {
  std::mt19937_64 random(1);
  const CompiledGame compiled(randomGame(1, {.faults = false, .countries = 3, .provinces = 5, .groups = 10}));
  Game game(compiled.optimised);
  for (int day = 0; day < 3; ++day)
    compiled.step(game);
  const std::string save = game.save();
  size_t refused = 0;
  for (int round = 0; round < 500; ++round) {
    std::string payload(unseal(kSaveFormat, save));
    payload[random() % payload.size()] = static_cast<char>(random());
    try {
      play(compiled, Game(compiled.optimised, seal(kSaveFormat, payload), {.threads = 1}));
    } catch (const Failure&) {
      ++refused;
    }
  }
  CHECK(refused > 50);
  CHECK(refused < 500);
}
