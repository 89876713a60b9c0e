#include "runtime/day/commands.h"

namespace bsm {
namespace {

class CommandRunner {
public:
  CommandRunner(GameState& state, Interpreter& interpreter, const std::string& player, const Ruling& ruling,
                uint64_t position)
      : state_(state), bundle_(state.bundle), interpreter_(interpreter), player_(player), ruling_(ruling),
        position_(position), sender_(state.players.byName[player]) {}

  void chooseCountry() {
    const uint64_t chosen = ruling_.country;
    releaseCountries();
    state_.players.controllers[chosen] = player_;
    state_.world.set(bundle_.human, slotOf(chosen), 1);
    sender_.role = PlayerRole::Human;
    std::vector<uint64_t>& past = sender_.countries;
    if (const auto place = std::ranges::lower_bound(past, chosen); place == past.end() || *place != chosen)
      past.insert(place, chosen);
    for (const EntryId id : state_.verified->welcomes) {
      // An earlier one may have destroyed the country, or changed its slot.
      if (const Slot row = slotOf(chosen); row != kNoRow) {
        const Interpreter::Timing timing(interpreter_, id);
        interpreter_.select(id, position_);
        interpreter_.journal->addWork(interpreter_.run(row));
      }
    }
  }

  void observe() {
    releaseCountries();
    sender_.role = PlayerRole::Observer;
  }

  Attempt runScript() {
    const bool isOption = ruling_.kind == Ruling::Kind::ChooseOption;
    const Interpreter::Timing timing(interpreter_, ruling_.entry);
    interpreter_.select(ruling_.entry, position_);
    interpreter_.begin(ruling_.row, ruling_.saved, /*resumed=*/isOption);
    const std::optional<int64_t> answer = ruling_.trigger ? interpreter_.call(ruling_.trigger) : 1;
    const bool passes = answer.value_or(0) != 0;
    if (passes) {
      if (isOption)
        state_.timers.takeWaiting(ruling_.waiting);
      interpreter_.call(ruling_.effect);
    }
    return {passes, interpreter_.end()};
  }

private:
  Slot slotOf(uint64_t country) const { return state_.world.rows(bundle_.schema.playable).find(country); }

  void releaseCountries() {
    for (const uint64_t country : sender_.countries) {
      if (state_.players.controllerOf(country) == player_) {
        state_.players.controllers.erase(country);
        state_.world.set(bundle_.human, slotOf(country), 0);
      }
    }
  }

  GameState& state_;
  const Bundle& bundle_;
  Interpreter& interpreter_;
  const std::string& player_;
  const Ruling& ruling_;
  const uint64_t position_;
  Players::Player& sender_;
};

} // namespace

Attempt executeCommand(GameState& state, Interpreter& interpreter, wasm::Host* wasm,
                       const std::string& player, const Ruling& ruling, uint64_t position) {
  CommandRunner runner(state, interpreter, player, ruling, position);
  if (ruling.kind == Ruling::Kind::ChooseCountry) {
    runner.chooseCountry();
  } else if (ruling.kind == Ruling::Kind::Observe) {
    runner.observe();
  } else if (ruling.kind == Ruling::Kind::EnableIronman) {
    state.players.ironman = true;
  } else if (state.bundle.entries[ruling.entry].wasm) {
    const Interpreter::Timing timing(interpreter, ruling.entry);
    wasm->run(ruling.entry, kWorldRow, ruling.saved, position);
  } else {
    return runner.runScript();
  }
  return {};
}

} // namespace bsm
