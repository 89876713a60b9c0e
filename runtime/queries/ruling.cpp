#include "runtime/queries/ruling.h"

#include "support/format.h"
#include "support/suggest.h"

#include <llvm/ADT/STLExtras.h>

namespace bsm {
namespace {

/// Each check gives whether the command passes it, and otherwise leaves the refusal in the ruling.
class Referee {
public:
  Referee(GameState& state, const Command& command, Ruling& ruling)
      : state_(state), bundle_(state.bundle), command_(command), ruling_(ruling) {
    if (const auto found = state.players.byName.find(command.player); found != state.players.byName.end())
      sender_ = &found->second;
  }

  bool run() {
    ruling_.kind =
        static_cast<Ruling::Kind>(llvm::find(kBuiltInCommands, command_.type) - kBuiltInCommands.begin());
    switch (ruling_.kind) {
    case Ruling::Kind::ChooseCountry: return chooseCountry();
    case Ruling::Kind::Observe: return takesOnly({}) && isNotAi() && isNotIronman();
    case Ruling::Kind::EnableIronman:
      return takesOnly({}) && (state_.day <= 1 || refuse(Invalid, "ironman cannot be enabled after day 1"));
    case Ruling::Kind::ChooseOption: return chooseOption();
    case Ruling::Kind::Declared: break;
    }
    return declared();
  }

private:
  using enum CommandResult;

  template <typename... Args>
  bool refuse(CommandResult result, std::format_string<const Args&...> text, const Args&... args) {
    ruling_.result = result;
    ruling_.reason = formatted(text, args...);
    return false;
  }

  const std::string* argument(std::string_view name) const {
    const auto found = std::ranges::find(command_.arguments, name, &Command::Argument::name);
    return found == command_.arguments.end() ? nullptr : &found->value;
  }

  bool takesOnly(llvm::ArrayRef<std::string_view> parameters) {
    for (const auto& [name, value] : command_.arguments) {
      if (!llvm::is_contained(parameters, name))
        return refuse(Invalid, "{}",
                      withSuggestion(formatted("`{}` has no parameter `{}`", command_.type, name),
                                     closestName(name, parameters)));
      if (argument(name) != &value)
        return refuse(Invalid, "`{}` is given twice", name);
    }
    return true;
  }

  bool has(std::string_view name) {
    return argument(name) || refuse(Invalid, "`{}` needs `{}`", command_.type, name);
  }

  /// Gives the argument as a logical value.
  bool read(std::string_view name, Type type, int64_t& value) {
    if (!has(name))
      return false;
    const std::string& text = *argument(name);
    if (type.isLink()) {
      const Slot row = state_.findRow(type.table(), text);
      value = state_.world.toLogical(type, row);
      return row != kNoRow || refuse(Invalid, "`{}`: there is no {} `{}`", name,
                                     bundle_.schema.tables[type.table()].name, text);
    }
    if (type.isNumeric()) {
      const std::optional<Fixed> number = Fixed::parse(text);
      const bool isWhole = type.kind == Type::Kind::Int;
      value = number.value_or(Fixed()).raw;
      return (number && (!isWhole || number->isWhole())) ||
             refuse(Invalid, "`{}` takes a {}number, not `{}`", name, isWhole ? "whole " : "", text);
    }
    if (type.kind == Type::Kind::Bool) {
      value = llvm::StringRef(text).equals_insensitive("yes");
      return value != 0 || llvm::StringRef(text).equals_insensitive("no") ||
             refuse(Invalid, "`{}` takes `yes` or `no`, not `{}`", name, text);
    }
    const Enum& words = bundle_.schema.enums[type.enumId()];
    value = llvm::find(words.values, text) - words.values.begin();
    return std::cmp_less(value, words.values.size()) ||
           refuse(Invalid, "`{}`: `{}` is no value of `{}`", name, text, words.name);
  }

  bool readCountry() {
    if (!bundle_.schema.playable)
      return refuse(Invalid, "this game has no playable table");
    int64_t serial = 0;
    const bool isRead = read("country", Type::link(bundle_.schema.playable), serial);
    ruling_.country = serial;
    return isRead;
  }

  std::string nameOf(uint64_t country) const { return state_.pathOf({bundle_.schema.playable, country}); }

  bool isNotAi() {
    return sender_->role != PlayerRole::Ai ||
           refuse(Invalid, "`{}` cannot send `{}`", kAiPlayer, command_.type);
  }
  bool isNotIronman() { return !state_.players.ironman || refuse(Ironman, "ironman does not allow it"); }
  bool isNotObserver() {
    return sender_->role != PlayerRole::Observer || refuse(Observer, "`{}` is an observer", command_.player);
  }
  bool controls(uint64_t country) {
    return state_.players.controllerOf(country) == command_.player ||
           refuse(NotController, "`{}` does not control {}", command_.player, nameOf(country));
  }

  bool chooseCountry() {
    if (!takesOnly({"country"}) || !readCountry() || !isNotAi())
      return false;
    const auto isGone = [&](uint64_t each) {
      return state_.world.rows(bundle_.schema.playable).find(each) == kNoRow;
    };
    const bool lostAll = !sender_->countries.empty() && llvm::all_of(sender_->countries, isGone);
    const std::string_view holder = state_.players.controllerOf(ruling_.country);
    return (lostAll || isNotIronman()) &&
           (holder == kAiPlayer || holder == command_.player ||
            refuse(Taken, "`{}` controls {}", holder, nameOf(ruling_.country)));
  }

  /// Null if it has refused.
  const Timer* eventWithId() {
    int64_t id = 0;
    if (!read("id", {Type::Kind::Int}, id) || (argument("country") && !readCountry()))
      return nullptr;
    const Timer* waiting = state_.timers.waitingWithId(Fixed{id}.toInteger());
    const std::string* name = argument("event");
    if (!waiting)
      refuse(Invalid, "no event with the id {} is waiting", *argument("id"));
    else if ((argument("country") && waiting->country != ruling_.country) ||
             (name && *name != bundle_.entries[waiting->entry].name))
      refuse(Invalid, "the id {} is that of `{}`, for {}", *argument("id"),
             bundle_.entries[waiting->entry].name, nameOf(*waiting->country));
    else if (isNotObserver() && controls(*waiting->country))
      return waiting;
    return nullptr;
  }

  const Timer* oldestEvent() {
    if (!argument("event") && !argument("country"))
      refuse(Invalid, "`choose_option` needs `id`, or `country` and `event`");
    if (ruling_.result != Ok || !readCountry() || !has("event") || !isNotObserver() ||
        !controls(ruling_.country))
      return nullptr;
    const std::string& name = *argument("event");
    const Timer* waiting =
        state_.timers.oldestWaiting(ruling_.country, state_.findEntry(EntryPoint::Kind::Event, name));
    if (!waiting)
      refuse(Invalid, "no `{}` is waiting for {}", name, nameOf(ruling_.country));
    return waiting;
  }

  bool chooseOption() {
    if (!takesOnly({"id", "country", "event", "option"}) || !has("option"))
      return false;
    const Timer* waiting = argument("id") ? eventWithId() : oldestEvent();
    if (!waiting)
      return false;
    const EntryPoint& event = bundle_.entries[waiting->entry];
    const auto option = std::ranges::find(event.options, *argument("option"), &EntryPoint::Option::name);
    if (option == event.options.end())
      return refuse(Invalid, "`{}` has no option `{}`", event.name, *argument("option"));
    ruling_.waiting = waiting->sequence;
    ruling_.entry = waiting->entry;
    ruling_.row = state_.world.rows(event.scope).find(waiting->row);
    ruling_.saved.assign(waiting->saved.begin(), waiting->saved.end());
    setFunctions(option->trigger, option->traced, option->effect);
    return true;
  }

  bool declared() {
    ruling_.entry = state_.findEntry(EntryPoint::Kind::Command, command_.type);
    if (!ruling_.entry)
      return refuse(Invalid, "there is no command `{}`", command_.type);
    const EntryPoint& entry = bundle_.entries[ruling_.entry];
    if (entry.wasm && state_.isStopped(bundle_.modules[entry.wasm->module]))
      return refuse(Invalid, "the mod that has `{}` has been stopped", command_.type);
    llvm::SmallVector<std::string_view, 8> names;
    for (const EntryPoint::Parameter& parameter : entry.parameters)
      names.push_back(bundle_.savedNames[parameter.name]);
    if (!takesOnly(names))
      return false;
    for (const auto& [name, type] : entry.parameters)
      if (!read(bundle_.savedNames[name], type,
                ruling_.saved.emplace_back(SavedValue{name, {type}}).value.value))
        return false;
    setFunctions(entry.trigger, entry.traced, entry.body);
    return (entry.observers || isNotObserver()) &&
           (!entry.control || controls(ruling_.saved[*entry.control].value.value));
  }

  void setFunctions(FunctionId trigger, FunctionId traced, FunctionId effect) {
    ruling_.trigger = trigger;
    ruling_.traced = traced;
    ruling_.effect = effect;
  }

  static inline const Players::Player kNewcomer;

  GameState& state_;
  const Bundle& bundle_;
  const Command& command_;
  Ruling& ruling_;
  const Players::Player* sender_ = &kNewcomer;
};

} // namespace

Ruling ruleOn(GameState& state, const Command& command) {
  Ruling ruling;
  Referee(state, command, ruling).run();
  return ruling;
}

} // namespace bsm
