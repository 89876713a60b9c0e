#include "frontend/language/entry_keys.h"

#include "frontend/model/lookups.h"

namespace bsm {
namespace {

constexpr llvm::StringRef kBuiltInCommands[] = {"choose_country", "observe", "enable_ironman",
                                                "choose_option"};
/// The keys that every command has in a commands file.
constexpr llvm::StringRef kCommandKeys[] = {"day", "player", "type"};

} // namespace

Schedule readSchedule(EntryReader& in, KeyedBlock& keys, bool daily) {
  const std::optional<Item> period = keys.take("every");
  const std::optional<uint64_t> every = period ? in.count(*period, 1, kMostDays) : daily ? 1 : 0;
  Schedule schedule{.every = static_cast<double>(every.value_or(0)),
                    .onStart = !daily && keys.flag("on_start")};
  if (const std::optional<Item> offset = keys.take("offset"); offset && every == 0)
    in.keyError(error::kSyntax, *offset, "`offset` needs an `every`");
  else if (offset && every)
    schedule.offset = in.count(*offset, 0, *every - 1).value_or(0);
  return schedule;
}

bool readSpread(EntryReader& in, KeyedBlock& keys, const Schedule& schedule) {
  const std::optional<Item> item = keys.take("spread");
  const bool spreads = item && in.flag(*item) == true;
  if (spreads && schedule.every == 0)
    in.keyError(error::kSyntax, *item, "`spread` needs an `every`");
  return spreads;
}

CommandKeys readCommandKeys(EntryReader& in, const Model& model, KeyedBlock& keys) {
  CommandKeys command;
  llvm::StringMap<uint32_t> positions;
  for (const Item& parameter : keys.entries("params")) {
    const std::optional<Type> type = readType(in, model, parameter);
    in.declare(parameter.key, Symbol::Kind::SavedName, {}, type);
    if (llvm::any_of(kCommandKeys,
                     [&](llvm::StringRef key) { return key.equals_insensitive(parameter.key); }))
      in.keyError(error::kDuplicate, parameter,
                  "every command has a `{}`, so no parameter can be called that", parameter.key);
    else if (!positions.try_emplace(parameter.key, command.parameters.size()).second)
      in.keyError(error::kDuplicate, parameter, "there is already a parameter `{}`", parameter.key);
    command.parameters.push_back({parameter.key, in.wholeRange(parameter), type});
  }
  command.observers = keys.flag("observers");

  const std::optional<Item> control = keys.take("control");
  if (!control || !in.word(*control))
    return command;
  in.mention(control->value, Symbol::Kind::SavedName);
  const auto found = positions.find(control->value);
  if (found == positions.end()) {
    suggestAmong(in.valueError(error::kUnknownName, *control, "there is no parameter `{}`", control->value),
                 control->value, positions.keys());
    return command;
  }
  command.control = found->second;
  const TableId playable = model.schema.playable;
  if (const auto type = command.parameters[found->second].type;
      type && (!playable || type != Type::link(playable)))
    in.valueError(error::kWrongType, *control, "`{}` is not a row of the playable table", control->value);
  return command;
}

bool isBuiltInCommand(llvm::StringRef name) { return llvm::is_contained(kBuiltInCommands, name); }

} // namespace bsm
