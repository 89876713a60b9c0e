// Times what an interface asks of a bundle of samples/realm, through the shared library. Each line is a name
// and the microseconds of processor time that one call takes.

#include <bsm/runtime.h>

#include <algorithm>
#include <ctime>
#include <iostream>
#include <random>
#include <string>
#include <vector>

namespace {

bsm_error* error = nullptr;

template <typename Result>
Result require(Result result) {
  if (!result) {
    std::cerr << bsm_error_message(error) << '\n';
    std::exit(EXIT_FAILURE);
  }
  return result;
}

/// The median of several rounds. `call` is given its number, so that it can ask about another row each time.
void report(const char* name, size_t calls, auto call) {
  std::vector<double> rounds(9);
  size_t number = 0;
  for (double& round : rounds) {
    const std::clock_t start = std::clock();
    for (size_t left = calls; left > 0; --left)
      require(call(number++));
    round = 1e6 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / static_cast<double>(calls);
  }
  std::ranges::sort(rounds);
  std::cout << name << '\t' << rounds[rounds.size() / 2] << '\n';
}

class Bench {
public:
  explicit Bench(bsm_game* game) : game_(game) {}

  /// Lets the world settle, until an event waits on each of the player's provinces.
  void start() {
    const bsm_argument country{"country", "c0"};
    const bsm_command choose{"player", "choose_country", &country, 1};
    require(bsm_game_apply(game_, &choose, &error));
    for (int day = 0; day < 30; ++day)
      require(bsm_game_step(game_, &error));
  }

  void buttons() {
    const auto build = [&, provinces = idsOf("p", 25), methods = methodIds()](size_t number, auto ask) {
      const std::vector<bsm_argument>& arguments =
          keep({{"country", "c0"},
                {"province", provinces[number % provinces.size()].c_str()},
                {"method", methods[number % methods.size()].c_str()}});
      const bsm_command command{"player", "build", arguments.data(), arguments.size()};
      return ask(&command);
    };
    bool passes = false;
    report("a button's test", 50'000, [&](size_t number) {
      return build(
          number, [&](const bsm_command* command) { return bsm_game_test(game_, command, &passes, &error); });
    });
    report("a button's reason and tree", 5'000, [&](size_t number) {
      return build(number,
                   [&](const bsm_command* command) { return bsm_game_judge(game_, command, &error); });
    });
    report("a command's preview", 5'000, [&](size_t number) {
      return build(number,
                   [&](const bsm_command* command) { return bsm_game_preview(game_, command, &error); });
    });
  }

  void tooltips() {
    const bsm_handle activity =
        require(bsm_game_find(game_, BSM_RULE, "building", "activity", &error))->handle;
    const std::vector<bsm_serial> rows = shuffledRows("building");
    int64_t value = 0;
    size_t count = 0;
    report("a formula on a row", 50'000, [&](size_t number) {
      return bsm_game_evaluate(game_, activity, rows[number % rows.size()], &value, &error);
    });
    report("a tooltip's tree", 5'000, [&](size_t number) {
      return bsm_game_explain(game_, activity, rows[number % rows.size()], &count, &error);
    });
  }

  void options() {
    size_t count = 0;
    const bsm_event* events = require(bsm_game_events(game_, &count, &error));
    std::vector<std::pair<std::string, const char*>> choices;
    for (const bsm_event* event = events; event < events + count; ++event)
      for (size_t at = 0; at < event->choice_count; ++at)
        choices.emplace_back(std::to_string(event->id), event->choices[at].name);
    require(choices.size());
    report("an option's preview", 5'000, [&](size_t number) {
      const auto& [id, option] = choices[number % choices.size()];
      const std::vector<bsm_argument>& arguments = keep({{"id", id.c_str()}, {"option", option}});
      const bsm_command command{"player", "choose_option", arguments.data(), arguments.size()};
      return bsm_game_preview(game_, &command, &error);
    });
  }

  void column() {
    const bsm_handle standing = require(bsm_game_find(game_, BSM_RULE, "pop", "standing", &error))->handle;
    std::vector<int64_t> values(rowsOf("pop").slots);
    report("a formula on every pop", 10, [&](size_t) {
      return bsm_game_evaluate_column(game_, standing, values.data(), values.size(), &error);
    });
  }

private:
  static std::vector<std::string> idsOf(const std::string& prefix, size_t count) {
    std::vector<std::string> ids(count);
    for (size_t serial = 0; serial < count; ++serial)
      ids[serial] = prefix + std::to_string(serial);
    return ids;
  }

  bsm_rows rowsOf(const char* table) const {
    bsm_rows rows;
    require(bsm_game_rows(game_, table, &rows, &error));
    return rows;
  }

  std::vector<std::string> methodIds() const {
    std::vector<std::string> ids;
    for (size_t slot = 1; slot < rowsOf("method").slots; ++slot)
      ids.emplace_back(require(bsm_game_row_id(game_, "method", slot, &error)));
    return ids;
  }

  std::vector<bsm_serial> shuffledRows(const char* table) const {
    const bsm_rows rows = rowsOf(table);
    std::vector<bsm_serial> serials;
    for (size_t slot = 0; slot < rows.slots; ++slot)
      if (rows.live[slot])
        serials.push_back(static_cast<bsm_serial>(rows.serials[slot]));
    std::ranges::shuffle(serials, std::mt19937(1));
    return serials;
  }

  const std::vector<bsm_argument>& keep(std::initializer_list<bsm_argument> arguments) {
    return arguments_ = arguments;
  }

  bsm_game* game_;
  std::vector<bsm_argument> arguments_;
};

} // namespace

int main(int argc, char** argv) {
  if (argc != 2)
    return EXIT_FAILURE;
  bsm_bundle* bundle = require(bsm_bundle_load_file(argv[1], &error));
  bsm_game* game = require(bsm_game_create(bundle, /*seed=*/0, /*threads=*/1, &error));
  Bench bench(game);
  bench.start();
  bench.buttons();
  bench.tooltips();
  bench.options();
  bench.column();
  bsm_game_free(game);
  bsm_bundle_free(bundle);
}
