#include "cli/scenarios/player.h"

#include "cli/run/open_game.h"
#include "support/parallel.h"
#include "support/stopwatch.h"
#include "support/suggest.h"

#include <mutex>

namespace bsm {
namespace {

template <typename Enum>
void requireNameOf(const Scenario::Outcome& outcome, Enum last, std::string_view noun,
                   Diagnostics& diagnostics) {
  Suggester meant(outcome.name);
  for (int value = 0; value <= static_cast<int>(last); ++value) {
    if (nameOf(static_cast<Enum>(value)) == outcome.name)
      return;
    meant.offer(nameOf(static_cast<Enum>(value)));
  }
  diagnostics.push_back({.kind = &error::kUnknownName,
                         .range = outcome.range,
                         .message = formatted("`{}` is not {}", outcome.name, noun),
                         .suggestion = meant.best()});
}

class Player {
public:
  /// The game must be new.
  Player(const Scenario& scenario, const Probes& probes, Game& game) : probes_(probes), game_(game) {
    noteErrors(game_.report().errors, scenario.range);
    for (const Scenario::Step& step : scenario.steps) {
      if (!std::holds_alternative<Scenario::ExpectError>(step.what))
        failOnErrors();
      if (fault)
        return;
      const Scenario::Step* next = &step + 1;
      errorIsExpected_ = next != std::to_address(scenario.steps.end()) &&
                         std::holds_alternative<Scenario::ExpectError>(next->what);
      std::visit([&](const auto& what) { take(what, step.range); }, step.what);
    }
    failOnErrors();
  }

  std::optional<Verdict::Fault> fault;

private:
  void fail(SourceRange range, std::string_view what, ShownSteps explanation = {}) {
    if (!fault)
      fault = {range, formatted("on day {}, {}", game_.day(), what), std::move(explanation)};
  }

  void noteErrors(std::span<const ScriptError> errors, SourceRange step) {
    for (const ScriptError& error : errors)
      if (llvm::none_of(errors_, [&](const auto& known) { return known.first == nameOf(error.kind); }))
        errors_.emplace_back(nameOf(error.kind),
                             Verdict::Fault{step, formatted("on day {}, a script error: {}", game_.day(),
                                                            describe(error, game_))});
  }

  void failOnErrors() {
    if (!fault && !errors_.empty())
      fault = errors_.front().second;
  }

  void take(const Scenario::Run& run, SourceRange step) {
    const EntryId probe = probes_.entryAt(step);
    if (run.role == Role::Effect)
      return noteErrors(game_.runProbe(probe, kWorldRow), step);
    const Evaluation evaluation = game_.evaluate(probe, kWorldRow);
    noteErrors(evaluation.errors, step);
    if (evaluation.value == 0)
      fail(step, "this does not hold", showSteps(game_.explain(probe, kWorldRow).steps, game_));
  }

  void take(const Scenario::Send& send, SourceRange step) {
    Command command{send.player, send.type};
    for (const auto& [name, value] : send.arguments)
      command.arguments.push_back({name, value});
    game_.submit(std::move(command));
    sent_.emplace_back(&send, step);
  }

  void take(Scenario::Advance advance, SourceRange step) {
    for (; advance.days > 0 && !fault && (errors_.empty() || errorIsExpected_); --advance.days) {
      const DayReport& report = game_.step();
      noteErrors(report.errors, step);
      for (const auto& [sent, outcome] : llvm::zip_equal(sent_, report.commands))
        if (const auto [send, range] = sent; nameOf(outcome.result) != send->result.name)
          fail(range,
               formatted("the result of `{}` is `{}`, not `{}`{}{}", send->type, nameOf(outcome.result),
                         send->result.name, outcome.reason.empty() ? "" : ": ", outcome.reason));
      sent_.clear();
    }
  }

  void take(const Scenario::ExpectError& expected, SourceRange step) {
    if (std::erase_if(errors_, [&](const auto& error) { return error.first == expected.kind.name; }) == 0)
      fail(step, formatted("the step before this had no `{}` error{}", expected.kind.name,
                           errors_.empty() ? "" : formatted(", but it had `{}`", errors_.front().first)));
  }

  const Probes& probes_;
  Game& game_;
  /// The next step is an `expect_error`.
  bool errorIsExpected_ = false;
  std::vector<std::pair<const Scenario::Send*, SourceRange>> sent_;
  /// The last step's first error of each kind, with the fault that it is unless it is expected.
  std::vector<std::pair<std::string_view, Verdict::Fault>> errors_;
};

/// A bundle holds every scenario's steps, so a game for each would cost the square of their number.
class GamePool {
public:
  GamePool(SharedBundle bundle, unsigned threads) : bundle_(std::move(bundle)), threads_(threads) {}

  Game takeNew(uint64_t seed) {
    std::unique_lock lock(mutex_);
    if (spare_.empty()) {
      lock.unlock();
      return Game(bundle_, {.seed = seed, .threads = threads_});
    }
    Game game = spare_.pop_back_val();
    lock.unlock();
    game.restart(seed);
    return game;
  }

  void giveBack(Game game) {
    const std::scoped_lock lock(mutex_);
    spare_.push_back(std::move(game));
  }

private:
  const SharedBundle bundle_;
  const unsigned threads_;
  std::mutex mutex_;
  llvm::SmallVector<Game, 0> spare_;
};

/// Cuts an explanation to a scenario's share of what all may keep.
void shorten(ShownSteps& steps, size_t scenarios) {
  constexpr size_t kStepsOfAll = 1'000'000;
  constexpr size_t kFewestSteps = 100;
  steps.resize(std::min(steps.size(), std::max(kFewestSteps, kStepsOfAll / scenarios)));
  steps.shrink_to_fit();
}

} // namespace

void checkOutcomeNames(const Scenario& scenario, Diagnostics& diagnostics) {
  for (const Scenario::Step& step : scenario.steps) {
    if (const auto* send = std::get_if<Scenario::Send>(&step.what))
      requireNameOf(send->result, CommandResult::Taken, "a command's result", diagnostics);
    else if (const auto* expected = std::get_if<Scenario::ExpectError>(&step.what))
      requireNameOf(expected->kind, ErrorKind::ModTrap, "a kind of script error", diagnostics);
  }
}

std::vector<Verdict> play(std::span<const Scenario> scenarios, const Probes& probes) {
  GamePool games(probes.bundle, /*threads=*/scenarios.size() > 1 ? 1 : 0);
  std::vector<Verdict> verdicts(scenarios.size());
  forEachInParallel(scenarios.size(), [&](size_t at) {
    const Stopwatch clock;
    Game game = games.takeNew(scenarios[at].seed);
    verdicts[at] = {&scenarios[at], &game.bundle(), std::move(Player(scenarios[at], probes, game).fault),
                    clock.ms()};
    games.giveBack(std::move(game));
    if (verdicts[at].fault)
      shorten(verdicts[at].fault->explanation, scenarios.size());
  });
  return verdicts;
}

} // namespace bsm
