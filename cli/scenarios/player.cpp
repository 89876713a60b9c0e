#include "cli/scenarios/player.h"

#include "cli/run/open_game.h"
#include "support/stopwatch.h"
#include "support/suggest.h"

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
  Player(const Scenario& scenario, const Probes& probes, unsigned threads)
      : probes_(probes), game_(probes.bundle, {.seed = scenario.seed, .threads = threads}) {
    noteErrors(game_.report(), scenario.range);
    for (const Scenario::Step& step : scenario.steps) {
      if (!std::holds_alternative<Scenario::ExpectError>(step.what))
        failOnErrors();
      if (fault)
        return;
      std::visit([&](const auto& what) { take(what, step.range); }, step.what);
    }
    failOnErrors();
  }

  std::optional<Verdict::Fault> fault;

private:
  void fail(SourceRange range, std::string_view what, Explanation explanation = {}) {
    if (!fault)
      fault = {range, formatted("on day {}, {}", game_.day(), what), std::move(explanation)};
  }

  void noteErrors(const DayReport& report, SourceRange step) {
    for (const ScriptError& error : report.errors)
      if (llvm::none_of(errors_, [&](const auto& known) { return known.first == nameOf(error.kind); }))
        errors_.emplace_back(nameOf(error.kind),
                             Verdict::Fault{step, formatted("on day {}, a script error: {}", game_.day(),
                                                            describe(error, game_.bundle()))});
  }

  void failOnErrors() {
    if (!fault && !errors_.empty())
      fault = errors_.front().second;
  }

  void take(const Scenario::Run& run, SourceRange step) {
    const Evaluation evaluation = probes_.run(step, game_, kWorldRow);
    noteErrors(evaluation.report, step);
    if (run.role == Role::Condition && evaluation.value == 0)
      fail(step, "this does not hold", probes_.explain(evaluation));
  }

  void take(const Scenario::Send& send, SourceRange step) {
    Command command{send.player, send.type};
    for (const auto& [name, value] : send.arguments)
      command.arguments.push_back({name, value});
    game_.submit(std::move(command));
    sent_.emplace_back(&send, step);
  }

  void take(Scenario::Advance advance, SourceRange step) {
    for (; advance.days > 0 && !fault; --advance.days) {
      const DayReport& report = game_.step();
      noteErrors(report, step);
      for (const auto& [sent, outcome] : llvm::zip_equal(sent_, report.commands))
        if (const auto [send, range] = sent; nameOf(outcome.result) != send->result.name)
          fail(range, formatted("the result of `{}` is `{}`, not `{}`", send->type, nameOf(outcome.result),
                                send->result.name));
      sent_.clear();
    }
  }

  void take(const Scenario::ExpectError& expected, SourceRange step) {
    if (std::erase_if(errors_, [&](const auto& error) { return error.first == expected.kind.name; }) == 0)
      fail(step, formatted("the step before this had no `{}` error{}", expected.kind.name,
                           errors_.empty() ? "" : formatted(", but it had `{}`", errors_.front().first)));
  }

  const Probes& probes_;
  Game game_;
  std::vector<std::pair<const Scenario::Send*, SourceRange>> sent_;
  /// The last step's first error of each kind, with the fault that it is unless it is expected.
  std::vector<std::pair<std::string_view, Verdict::Fault>> errors_;
};

} // namespace

void checkOutcomeNames(const Scenario& scenario, Diagnostics& diagnostics) {
  for (const Scenario::Step& step : scenario.steps) {
    if (const auto* send = std::get_if<Scenario::Send>(&step.what))
      requireNameOf(send->result, CommandResult::Taken, "a command's result", diagnostics);
    else if (const auto* expected = std::get_if<Scenario::ExpectError>(&step.what))
      requireNameOf(expected->kind, ErrorKind::ModTrap, "a kind of script error", diagnostics);
  }
}

Verdict play(const Scenario& scenario, const Probes& probes, unsigned threads) {
  const Stopwatch clock;
  return {&scenario, Player(scenario, probes, threads).fault, clock.ms()};
}

} // namespace bsm
