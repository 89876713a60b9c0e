#include "runtime/day/commands.h"

namespace bsm {
namespace {

class CommandRunner {
public:
  CommandRunner(GameState& state, Interpreter& interpreter, wasm::Host* wasm, const Command& command,
                uint64_t position)
      : state_(state), bundle_(state.bundle), interpreter_(interpreter), wasm_(wasm), command_(command),
        position_(position), sender_(state.players.byName[command.player]) {}

  CommandResult run() {
    if (command_.type == "choose_country")
      return chooseCountry();
    if (command_.type == "observe")
      return observe();
    if (command_.type == "enable_ironman")
      return enableIronman();
    if (command_.type == "choose_option")
      return chooseOption();
    const EntryId declared = state_.findEntry(EntryPoint::Kind::Command, command_.type);
    return declared ? runDeclared(declared) : Invalid;
  }

private:
  using enum CommandResult;

  const std::string* argument(std::string_view name) const {
    const auto found = std::ranges::find(command_.arguments, name, &Command::Argument::name);
    return found == command_.arguments.end() ? nullptr : &found->value;
  }

  /// The argument as a logical value. Nothing if it is missing, of another type, or a row that is not live.
  std::optional<int64_t> valueOf(std::string_view name, Type type) const {
    const std::string* text = argument(name);
    if (!text)
      return std::nullopt;
    if (type.isLink()) {
      const Slot row = type.table() ? state_.findRow(type.table(), *text) : kNoRow;
      return row == kNoRow ? std::nullopt : std::optional(state_.world.toLogical(type, row));
    }
    if (type.isNumeric()) {
      const std::optional<Fixed> number = Fixed::parse(*text);
      const bool fits = number && (type.kind == Type::Kind::Number || fixed::truncate(*number) == number);
      return fits ? std::optional(number->raw) : std::nullopt;
    }
    static const std::vector<std::string> kMarker{"no", "yes"};
    const bool isMarker = type.kind == Type::Kind::Bool;
    const std::vector<std::string>& words = isMarker ? kMarker : bundle_.schema.enums[type.enumId()].values;
    const auto found = std::ranges::find(words, isMarker ? llvm::StringRef(*text).lower() : *text);
    return found == words.end() ? std::nullopt : std::optional(found - words.begin());
  }

  std::optional<int64_t> country() const { return valueOf("country", Type::link(bundle_.schema.playable)); }
  Slot slotOf(uint64_t country) const { return state_.world.rows(bundle_.schema.playable).find(country); }
  bool controls(uint64_t country) const { return state_.players.controllerOf(country) == command_.player; }

  void releaseCountries() {
    for (const uint64_t country : sender_.countries) {
      if (controls(country)) {
        state_.players.controllers.erase(country);
        state_.world.set(bundle_.human, slotOf(country), 0);
      }
    }
  }

  CommandResult chooseCountry() {
    const std::optional<uint64_t> chosen = country();
    if (!chosen || command_.arguments.size() != 1 || sender_.role == PlayerRole::Ai)
      return Invalid;
    std::vector<uint64_t>& past = sender_.countries;
    const bool lostAll =
        !past.empty() && llvm::all_of(past, [&](uint64_t each) { return slotOf(each) == kNoRow; });
    if (state_.players.ironman && !lostAll)
      return Ironman;
    if (!controls(*chosen) && state_.players.controllers.contains(*chosen))
      return Taken;
    releaseCountries();
    state_.players.controllers[*chosen] = command_.player;
    state_.world.set(bundle_.human, slotOf(*chosen), 1);
    sender_.role = PlayerRole::Human;
    if (const auto place = std::ranges::lower_bound(past, *chosen); place == past.end() || *place != chosen)
      past.insert(place, *chosen);
    return Ok;
  }

  CommandResult observe() {
    if (!command_.arguments.empty() || sender_.role == PlayerRole::Ai)
      return Invalid;
    if (state_.players.ironman)
      return Ironman;
    releaseCountries();
    sender_.role = PlayerRole::Observer;
    return Ok;
  }

  CommandResult enableIronman() {
    if (!command_.arguments.empty() || state_.day > 1)
      return Invalid;
    state_.players.ironman = true;
    return Ok;
  }

  CommandResult chooseOption() {
    const std::optional<uint64_t> chooser = country();
    const std::string* eventName = argument("event");
    const std::string* optionName = argument("option");
    if (!chooser || !eventName || !optionName || command_.arguments.size() != 3)
      return Invalid;
    if (sender_.role == PlayerRole::Observer)
      return Observer;
    if (!controls(*chooser))
      return NotController;
    const EntryId id = state_.findEntry(EntryPoint::Kind::Event, *eventName);
    const Timer* waiting = state_.timers.oldestWaiting(*chooser, id);
    if (!waiting)
      return Invalid;
    const EntryPoint& event = bundle_.entries[id];
    const auto option = std::ranges::find(event.options, *optionName, &EntryPoint::Option::name);
    if (option == event.options.end())
      return Invalid;
    return evaluate(id, state_.world.rows(event.scope).find(waiting->row), waiting->saved, option->trigger,
                    [&] {
                      state_.timers.takeWaiting(waiting->sequence);
                      interpreter_.call(option->effect);
                    });
  }

  CommandResult runDeclared(EntryId id) {
    const EntryPoint& entry = bundle_.entries[id];
    if (entry.wasm && state_.isStopped(bundle_.modules[entry.wasm->module]))
      return Invalid;
    std::vector<SavedValue> values;
    for (const auto& [name, type] : entry.parameters)
      if (const std::optional<int64_t> value = valueOf(bundle_.savedNames[name], type))
        values.push_back({name, {type, *value}});
    if (values.size() != entry.parameters.size() || values.size() != command_.arguments.size())
      return Invalid;
    if (sender_.role == PlayerRole::Observer && !entry.observers)
      return Observer;
    if (entry.control && !controls(values[*entry.control].value.value))
      return NotController;
    if (entry.wasm) {
      const Interpreter::Timing timing(interpreter_, id);
      wasm_->run(id, kWorldRow, values, position_);
      return Ok;
    }
    return evaluate(id, kWorldRow, values, entry.trigger, [&] { interpreter_.call(entry.body); });
  }

  CommandResult evaluate(EntryId id, Slot row, std::span<const SavedValue> saved, FunctionId trigger,
                         llvm::function_ref<void()> effect) {
    const Interpreter::Timing timing(interpreter_, id);
    interpreter_.select(id, position_);
    interpreter_.begin(row, saved, /*resumed=*/bundle_.entries[id].kind == EntryPoint::Kind::Event);
    const bool passes = !trigger || interpreter_.call(trigger).value_or(0) != 0;
    if (passes)
      effect();
    interpreter_.end();
    return passes ? Ok : Trigger;
  }

  GameState& state_;
  const Bundle& bundle_;
  Interpreter& interpreter_;
  wasm::Host* wasm_;
  const Command& command_;
  const uint64_t position_;
  Players::Player& sender_;
};

} // namespace

CommandResult executeCommand(GameState& state, Interpreter& interpreter, wasm::Host* wasm,
                             const Command& command, uint64_t position) {
  return CommandRunner(state, interpreter, wasm, command, position).run();
}

} // namespace bsm
