#include "backend/compile.h"
#include "frontend/workspace.h"
#include "runtime/include/bsm/runtime.h"
#include "support/format.h"

#include <doctest/doctest.h>

#include <thread>

namespace {

using Bundle = std::unique_ptr<bsm_bundle, decltype(&bsm_bundle_free)>;
using Game = std::unique_ptr<bsm_game, decltype(&bsm_game_free)>;

const std::string kGame = BSM_SOURCE_DIR "/tests/fixtures/game";

std::string bundleBytes(const std::string& hook = "") {
  bsm::Workspace workspace({.path = kGame, .mods = {kGame + "/mods/host"}});
  workspace.setOverlay(kGame + "/hooks/more.bsm", hook);
  workspace.check();
  return encodeBundle(compile(workspace).bundle);
}

Bundle load(const std::string& bytes) {
  return {bsm_bundle_load(bytes.data(), bytes.size(), nullptr), bsm_bundle_free};
}
Game create(const Bundle& bundle, uint64_t seed = 0) {
  return {bsm_game_create(bundle.get(), seed, 2, nullptr), bsm_game_free};
}

/// The checksum after these days, or 0 if a call failed.
uint64_t play(const Game& game, int days) {
  uint64_t checksum = 0;
  for (int day = 0; day < days; ++day)
    if (!bsm_game_step(game.get(), nullptr))
      return 0;
  bsm_game_checksum(game.get(), &checksum, nullptr);
  return checksum;
}

std::string saveOf(const Game& game) {
  size_t size = 0;
  const void* bytes = bsm_game_save(game.get(), &size, nullptr);
  return {static_cast<const char*>(bytes), size};
}

/// The message of a call that must fail.
std::string refusal(auto function, auto... arguments) {
  bsm_error* error = nullptr;
  REQUIRE_FALSE(function(arguments..., &error));
  const std::string message = bsm_error_message(error);
  bsm_error_free(error);
  return message;
}

template <typename Cell>
Cell cell(const Game& game, const char* table, const char* id, const char* field, bsm_column& column) {
  size_t slot = 0;
  REQUIRE(bsm_game_find_row(game.get(), table, id, &slot, nullptr));
  REQUIRE(bsm_game_column(game.get(), table, field, &column, nullptr));
  return static_cast<const Cell*>(column.cells)[slot];
}

} // namespace

TEST_CASE("the C API shows columns of every type") {
  const Game game = create(load(bundleBytes()));
  bsm_column column;
  CHECK(cell<int64_t>(game, "pop", "a", "skill", column) == BSM_SCALE / 2);
  CHECK(column.type == BSM_NUMBER);
  CHECK(cell<int64_t>(game, "pop", "b", "size", column) == 50 * BSM_SCALE);
  CHECK(column.type == BSM_INT);
  CHECK(cell<uint8_t>(game, "pop", "c", "seeking", column) == 1);
  CHECK(cell<uint8_t>(game, "world", "world", "flag", column) == 0);
  const auto job = cell<uint32_t>(game, "pop", "b", "job", column);
  REQUIRE(job < column.name_count);
  CHECK(std::string(column.names[job]) == "worker");
  const auto capital = cell<uint32_t>(game, "country", "blue", "capital", column);
  CHECK(std::string(bsm_game_row_id(game.get(), column.linked_table, capital, nullptr)) == "p2");

  bsm_rows rows;
  REQUIRE(bsm_game_rows(game.get(), "province", &rows, nullptr));
  CHECK(std::count(rows.live, rows.live + rows.slots, 1) == 3);
  CHECK(rows.serials[capital] == 1);
}

TEST_CASE("the C API reports commands, waiting events, errors and the log") {
  const Game game = create(load(bundleBytes("fault = { effect = { set_n = { value = 1  divide = 0 } } }")));
  const bsm_argument red{"country", "red"};
  REQUIRE(bsm_game_submit(game.get(), "alice", "choose_country", &red, 1, nullptr));
  play(game, 1);
  REQUIRE(bsm_game_submit(game.get(), "bob", "choose_country", &red, 1, nullptr));
  play(game, 1);

  const bsm_report& report = *bsm_game_report(game.get(), nullptr);
  CHECK(report.day == 2);
  REQUIRE(report.command_count == 1);
  CHECK(bsm::formatted("{} {}", report.commands->player, report.commands->result) == "bob taken");
  REQUIRE(report.error_count == 1);
  const bsm_script_error& error = *report.errors;
  CHECK(bsm::formatted("{}:{}:{} {}", error.file, error.line, error.column, error.kind) ==
        "hooks/more.bsm:1:43 arithmetic");
  CHECK(std::string(bsm_game_error_row(game.get(), 0, nullptr)) == "world");
  CHECK(bsm_game_error_row(game.get(), 1, nullptr) == nullptr);
  // Engines that are already compiled step through the array by this size.
  static_assert(sizeof(bsm_script_error) == 3 * sizeof(const char*) + 16);
  REQUIRE(report.log_count == 1);
  CHECK(std::string(report.log[0]) == "counted");
  REQUIRE(report.waiting_count == 1);
  const bsm_waiting_event& event = *report.waiting;
  REQUIRE(event.option_count == 2);
  CHECK(bsm::formatted("{} {} {} {}", event.country, event.event, event.options[1], event.timeout_day) ==
        "red offer leave 6");
}

TEST_CASE("games in one process do not meet, and a save resumes exactly") {
  const Bundle bundle = load(bundleBytes());
  const uint64_t alone = play(create(bundle, 1), 40);
  REQUIRE(alone != 0);
  uint64_t beside = 0;
  {
    const std::jthread other([&] { beside = play(create(bundle, 1), 40); });
    CHECK(play(create(bundle, 2), 40) != alone);
  }
  CHECK(beside == alone);

  const Game first = create(bundle, 1);
  play(first, 15);
  const std::string save = saveOf(first);
  CHECK(play({bsm_game_restore(bundle.get(), save.data(), save.size(), 1, nullptr), bsm_game_free}, 25) ==
        alone);
}

TEST_CASE("a save holds the commands that are queued") {
  const Bundle bundle = load(bundleBytes());
  const Game first = create(bundle);
  const uint64_t before = play(first, 0);
  const bsm_argument red{"country", "red"};
  for (const char* player : {"alice", "bob"})
    REQUIRE(bsm_game_submit(first.get(), player, "choose_country", &red, 1, nullptr));
  CHECK(play(first, 0) == before);

  const std::string save = saveOf(first);
  const Game second{bsm_game_restore(bundle.get(), save.data(), save.size(), 1, nullptr), bsm_game_free};
  CHECK(play(second, 1) == play(first, 1));
  const bsm_report& report = *bsm_game_report(second.get(), nullptr);
  REQUIRE(report.command_count == 2);
  CHECK(bsm::formatted("{} {}", report.commands[1].player, report.commands[1].result) == "bob taken");
  CHECK(saveOf(second) == saveOf(first));
}

TEST_CASE("a bundle or save with any byte changed, or cut short, is refused") {
  const std::string bytes = bundleBytes();
  const Bundle bundle = load(bytes);
  const Game game = create(bundle);
  play(game, 3);
  const auto damage = [](const std::string& file, auto open) {
    for (size_t at = 0; at < file.size(); ++at) {
      std::string changed = file;
      changed[at] ^= 1 << at % 8;
      REQUIRE_FALSE(open(changed).empty());
      REQUIRE_FALSE(open(file.substr(0, at)).empty());
    }
  };
  damage(bytes, [](const std::string& file) { return refusal(bsm_bundle_load, file.data(), file.size()); });
  damage(saveOf(game), [&](const std::string& file) {
    return refusal(bsm_game_restore, bundle.get(), file.data(), file.size(), 1U);
  });
}

TEST_CASE("the C API names the cause of a wrong call, and the game goes on") {
  const Game game = create(load(bundleBytes()));
  bsm_column column;
  size_t slot = 0;
  CHECK(refusal(bsm_game_step, nullptr) == "`game` is null");
  CHECK(refusal(bsm_game_submit, game.get(), "alice", "observe", nullptr, 1U) == "`arguments` is null");
  CHECK(refusal(bsm_game_column, game.get(), "pops", "size", &column) == "there is no table `pops`");
  CHECK(refusal(bsm_game_column, game.get(), "country", "(human)", &column) ==
        "`country` has no field `(human)`");
  CHECK(refusal(bsm_game_row_id, game.get(), "pop", 0U) == "slot 0 of `pop` holds no row");
  CHECK(refusal(bsm_game_row_id, game.get(), "pop", 4U) == "slot 4 of `pop` holds no row");
  CHECK(refusal(bsm_game_find_row, game.get(), "pop", "z", &slot) == "`pop` has no live row `z`");
  CHECK(refusal(bsm_bundle_load_file, "no such file").starts_with("cannot read no such file"));
  CHECK(play(game, 1) != 0);
}
