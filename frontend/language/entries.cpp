#include "frontend/language/entry_keys.h"
#include "frontend/language/rule_checker.h"
#include "frontend/model/lookups.h"

namespace bsm {

void RuleChecker::checkEntry(const Item& item, Entry& entry) {
  const Content content = definition_.content;
  KeyedBlock keys(*in_, item);
  if (const std::optional<Item> named = keys.take("scope")) {
    const TableId table = readTable(*in_, model_, *named);
    if (table && table != kWorld && (content == Content::Command || content == Content::Hook))
      in_->valueError(error::kWrongScope, *named, "a {} runs on `world`", nameOf(content));
  }
  const Scope scope{rule_.scope, rule_.scope, {}, /*hasPrev=*/false};
  saved_ = record_.savedAtStart = context_.saved.atStartOf(key_.definition);
  if (content == Content::Command) {
    checkParameters(item, keys, entry);
  } else {
    entry.schedule = readSchedule(*in_, keys, content == Content::System || content == Content::Hook);
    entry.schedule.spread = readSpread(*in_, keys, entry.schedule);
  }
  checkTrigger(keys.take("trigger"), entry, scope);
  if (content == Content::Event)
    checkEvent(keys, entry, scope);
  else if (content == Content::Action)
    checkAction(keys, entry, scope);
  else
    rule_.body = optionalBlock(keys.take("effect"), Role::Effect, scope);
  keys.rejectRest();
  // What a misspelt key holds may call rules and save names, which are not also at fault.
  for (const Item& rejected : keys.rest())
    faulty(rejected, Role::Effect, scope);
  context_.saved.noteDeparture(key_.definition, saved_);
}

void RuleChecker::checkTrigger(const std::optional<Item>& trigger, Entry& entry, Scope scope) {
  if (!trigger)
    return;
  entry.triggerKey = in_->keyRange(*trigger);
  entry.trigger = block(*trigger, Role::Condition, scope);
}

void RuleChecker::checkEvent(KeyedBlock& keys, Entry& entry, Scope scope) {
  checkListenedActions(keys, entry, scope);
  entry.chance = optionalValue(keys.take("chance"), Type{}, scope);
  entry.cooldown = keys.count("cooldown", 0, kMostDays).value_or(0);
  entry.fireOnce = keys.flag("fire_once");
  entry.timeout = keys.count("timeout", 1, kMostDays).value_or(entry.timeout);
  rule_.body = optionalBlock(keys.take("immediate"), Role::Effect, scope);
  const std::optional<Item> recipient = keys.take("recipient");
  if (recipient && !schema_.playable)
    in_->keyError(error::kWrongScope, *recipient, "`recipient` needs a table with `playable = yes`");
  else if (recipient)
    entry.recipient = optionalValue(recipient, Type::link(schema_.playable), scope);
  else if (scope.self && scope.self == schema_.playable)
    entry.recipient = currentRow(rule_.range, scope);
  if (entry.recipient && entry.recipient->as<node::Empty>())
    entry.recipient = nullptr;
  entry.title = useText(keys.take("title"), scope.self);
  entry.desc = useText(keys.take("desc"), scope.self);
  entry.options = options(keys.takeAll("option"), scope);
}

std::span<const Option> RuleChecker::options(const Items& items, Scope scope) {
  llvm::SmallVector<Option> options;
  llvm::SmallDenseSet<llvm::StringRef> names;
  alternatives(items.size(), /*exhaustive=*/!items.empty(), [&](size_t at) {
    KeyedBlock keys(*in_, items[at]);
    Option option{.range = in_->keyRange(items[at])};
    const std::optional<Item> name = keys.take("name");
    if (!name && items[at].isBlock())
      in_->keyError(error::kSyntax, items[at], "an option needs a `name`");
    else if (const auto word = name ? in_->word(*name) : std::nullopt; word && !names.insert(*word).second)
      in_->valueError(error::kDuplicate, *name, "this event already has an option `{}`", *word);
    option.name = name ? store(name->value) : "";
    if (name && name->node->isScalar() && !context_.program.languages.empty())
      option.text = useText(name, scope.self);
    option.trigger = optionalBlock(keys.take("trigger"), Role::Condition, scope);
    option.aiChance = optionalValue(keys.take("ai_chance"), Type{}, scope);
    option.effect = statements(items[at], keys.rest(), Role::Effect, scope);
    options.push_back(option);
  });
  return copy<Option>(options);
}

void RuleChecker::checkAction(KeyedBlock& keys, Entry& entry, Scope scope) {
  entry.schedule.onMigrate = keys.flag("on_migrate");
  checkListenedActions(keys, entry, scope);
  Nodes nodes;
  if (const std::optional<Item> effect = keys.take("effect"))
    appendStatements(*effect, in_->block(*effect), Role::Effect, scope, nodes);
  const auto add = [&](SourceRange range, DefinitionId target) {
    nodes.push_back({range, range.end, fire(target, nullptr)});
  };
  for (const auto& [key, content] : {std::pair{"events", Content::Event}, {"actions", Content::Action}})
    for (const Item& name : keys.words(key))
      if (const DefinitionId target = findFired(name, content, scope.self))
        add(in_->valueRange(name), target);
  for (const DefinitionId listener : definition_.related)
    add(context_.definitions[listener].declaration().nameRange, listener);
  rule_.body = store(nodes);
}

/// The actions named in `on` add this rule to their own lists, so here they only have to fit.
void RuleChecker::checkListenedActions(KeyedBlock& keys, Entry& entry, Scope scope) {
  for (const Item& name : keys.words("on")) {
    TableId table;
    // An action of that name wins over the command.
    if (name.value == "choose_country" && !findDefinition(name.value, Content::Action)) {
      in_->mention(name.value, Symbol::Kind::Keyword);
      entry.schedule.onChooseCountry = true;
      table = schema_.playable;
      if (!table)
        in_->valueError(error::kWrongScope, name, "`choose_country` needs a table with `playable = yes`");
    } else if (const DefinitionId action = findFired(name, Content::Action, {})) {
      table = context_.scopeOf(context_.definitions[action]);
    }
    if (table && scope.self && scope.self != kWorld && scope.self != table)
      in_->valueError(error::kWrongScope, name, "`{}` runs on `{}`, so it cannot fire a rule of `{}`",
                      name.value, model_.nameOf(table), model_.nameOf(scope.self));
  }
}

void RuleChecker::checkParameters(const Item& item, KeyedBlock& keys, Entry& entry) {
  if (isBuiltInCommand(definition_.name))
    in_->keyError(error::kDuplicate, item, "`{}` is a built-in command", item.key);
  const CommandKeys command = readCommandKeys(*in_, model_, keys);
  llvm::SmallVector<Parameter> parameters;
  for (const auto& [name, range, type] : command.parameters)
    parameters.push_back({bind(name, type ? std::optional(valueType(*type)) : type), type.value_or(Type{})});
  entry.parameters = copy<Parameter>(parameters);
  entry.observers = command.observers;
  if (command.control)
    entry.control = parameters[*command.control].name;
}

} // namespace bsm
