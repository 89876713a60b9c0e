#include "frontend/language/rule_checker.h"
#include "frontend/model/lookups.h"

namespace bsm {

void RuleChecker::alternatives(size_t count, bool exhaustive, llvm::function_ref<void(size_t)> check) {
  const SavedTypes before = saved_;
  SavedTypes after = exhaustive ? SavedTypes() : before;
  for (size_t way = 0; way < count; ++way) {
    saved_ = before;
    check(way);
    join(after, saved_);
  }
  saved_ = std::move(after);
}

node::Chance RuleChecker::chance(const Item& item, Scope scope) {
  KeyedBlock keys(*in_, item);
  const std::optional<Item> percent = keys.take("chance");
  node::Chance chance{percent ? value(*percent, Type{}, scope, Draws::Yes)
                              : store(in_->keyRange(item), node::Unknown{})};
  const size_t errors = record_.diagnostics.size();
  alternatives(1, /*exhaustive=*/false,
               [&](size_t) { chance.body = statements(item, keys.rest(), Role::Effect, scope); });
  if (!percent && item.isBlock() && errors == record_.diagnostics.size())
    in_->keyError(error::kSyntax, item, "`{}` needs a `chance`", item.key);
  return chance;
}

node::RandomList RuleChecker::randomList(const Item& item, Scope scope) {
  const Items items = in_->block(item);
  llvm::SmallVector<node::RandomList::Outcome> outcomes;
  alternatives(items.size(), /*exhaustive=*/!items.empty(), [&](size_t at) {
    const Spelling weight = keyOf(items[at]);
    const Typed found = items[at].keyUnresolved ? Typed() : resolveOrExplain(weight, Type{}, scope);
    outcomes.push_back({fit(weight, found, Type{}), block(items[at], Role::Effect, scope)});
  });
  return {copy<node::RandomList::Outcome>(outcomes)};
}

node::While RuleChecker::loop(const Item& item, Scope scope) {
  KeyedBlock keys(*in_, item);
  const std::optional<Item> limit = keys.take("limit");
  const std::optional<Item> count = keys.take("count");
  node::While::Parts parts;
  parts.count = optionalValue(count, Type{}, scope, Draws::Yes);
  parts.max = optionalValue(keys.take("max"), Type{}, scope, Draws::Yes);
  parts.limit = optionalBlock(limit, Role::Condition, scope);
  const size_t errors = record_.diagnostics.size();
  parts.body = statements(item, keys.rest(), Role::Effect, scope);
  if (!limit && !count && item.isBlock() && errors == record_.diagnostics.size())
    in_->keyError(error::kSyntax, item, "`{}` needs a `limit` or a `count`", item.key);

  const uint64_t most = context_.project.settings.limits.loop;
  if (const auto* rounds = parts.count ? parts.count->as<node::Number>() : nullptr;
      rounds && std::cmp_greater(rounds->value.toInteger(), most))
    in_->valueError(error::kLoopLimit, *count, "a count of {} is above the `loop` limit of {}",
                    rounds->value.toInteger(), most);
  return {make(parts)};
}

RuleChecker::Statement RuleChecker::trigger(const Item& item, Content content, Scope scope) {
  std::optional<Item> name = item;
  Value days = nullptr;
  if (item.isBlock()) {
    KeyedBlock keys(*in_, item);
    name = keys.require("id");
    days = optionalValue(keys.take("days"), Type{}, scope, Draws::Yes);
    keys.rejectRest();
  }
  const DefinitionId target = name ? findFired(*name, content, scope.self) : DefinitionId();
  return target ? node::Any(fire(target, days)) : node::Unknown{};
}

/// The event, action or command that an item's value names, if it can be fired on a row of `table`.
DefinitionId RuleChecker::findFired(const Item& name, Content content, TableId table) {
  const Symbol::Kind kind = symbolKindOf(content);
  in_->expect(name, kind);
  const std::optional<llvm::StringRef> word = in_->word(name);
  const DefinitionId id = word ? findDefinition(*word, content) : DefinitionId();
  if (!id) {
    if (word)
      suggest(in_->valueError(error::kUnknownName, name, "there is no {} `{}`", nameOf(content), *word),
              *word, *word, {kind});
    return id;
  }
  mention(*word, id);
  const TableId wanted = context_.scopeOf(context_.definitions[id]);
  if (!wanted || !table || wanted == kWorld || wanted == table)
    return id;
  reportWrongScope(*in_, model_, name, in_->valueRange(name), *word, {wanted}, table);
  return {};
}

node::Fire RuleChecker::fire(DefinitionId target, Value days) {
  const RuleId rule = instances_.entryOf(target);
  rule_.fires.push_back(rule);
  if (detached_)
    return {rule, days};
  if (const SavedTypes names = namesForCallee(); !names.empty()) {
    context_.saved.noteArrival(target, names);
    record_.steps.emplace_back(RuleRecord::Arrival{target, names});
  }
  if (const auto* delay = days ? days->as<node::Number>() : nullptr; !delay || delay->value.toInteger() < 1) {
    const SavedTypes& left = context_.saved.savedBy(target);
    record_.steps.emplace_back(RuleRecord::Return{target, left});
    for (const auto& [name, type] : left)
      if (!findLocal(name))
        saved_.set(name, type);
  }
  return {rule, days};
}

} // namespace bsm
