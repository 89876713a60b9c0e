#include "frontend/check/rule_checker.h"

#include <llvm/Support/GlobPattern.h>

#include <cmath>

namespace bsm {
namespace {

node::Number numberOf(double value) { return {Fixed{std::llround(value * Fixed::kScale)}}; }

/// What an event or an action has in a key, in every game that has it.
constexpr const char* kEventEffects[] = {"immediate", "after"};
constexpr std::pair<const char*, Content> kFiredInOrder[] = {{"events", Content::Event},
                                                             {"first_valid", Content::Event},
                                                             {"on_actions", Content::Action},
                                                             {"first_valid_on_action", Content::Action},
                                                             {"fallback", Content::Action}};
constexpr std::pair<const char*, Content> kFiredByWeight[] = {{"random_events", Content::Event},
                                                              {"random_on_actions", Content::Action},
                                                              {"random_on_action", Content::Action}};

/// `key` is `category:` and a pattern.
bool namesCategory(llvm::StringRef key, llvm::StringRef category) {
  if (category.empty() || !key.consume_front("category:"))
    return false;
  const std::optional<llvm::GlobPattern> pattern = llvm::expectedToOptional(llvm::GlobPattern::create(key));
  return pattern && pattern->match(category);
}

/// `unseenCategory` is the definition's category, if no loaded file defines it.
Schedule scheduleOf(const Profile::Timing& timing, const SyntaxTree& tree, const SyntaxNode& definition,
                    llvm::StringRef unseenCategory, const Schema& schema) {
  Schedule schedule = timing.schedule;
  for (const Profile::Variation& variation : timing.variations) {
    const SyntaxNode* entry = findEntry(tree, definition, variation.key);
    const bool present = entry && !(entry->isScalar() && parseFlag(tree.value(*entry)) == false);
    if ((present || namesCategory(variation.key, unseenCategory)) != variation.whenPresent)
      continue;
    schedule.every = variation.every.value_or(schedule.every);
    if (variation.rows)
      schedule.rows = variation.rows;
    if (variation.times != 1)
      schedule.rows =
          variation.times * schedule.rows.value_or(timing.scope ? schema.tables[timing.scope].rows : 1);
    if (const auto periods =
            entry && variation.daysForEach != 0 ? Fixed::parse(tree.value(*entry)) : std::nullopt)
      schedule.every = std::max(0.0, periods->toDouble() * variation.daysForEach);
  }
  schedule.irregular = schedule.every == 0 && !schedule.onStart;
  return schedule;
}

} // namespace

void RuleChecker::checkOpenEntry(Entry& entry) {
  const Scope scope{rule_.scope, rule_.scope};
  Nodes nodes;
  for (const Declaration* part : definition_.parts) {
    withReaderOf(*part, [&] {
      const Item item = in_->read(*part->node);
      const bool unseen = part->block && !part->related.empty() && definition_.related.empty();
      if (const Profile::Timing* timing = context_.timingOf(definition_))
        entry.schedule = scheduleOf(*timing, in_->tree(), part->owner ? *part->owner : *part->node,
                                    unseen ? part->related.front() : "", schema_);
      if (definition_.content == Content::Event)
        checkOpenEvent(item, entry, scope);
      else if (definition_.content == Content::Action)
        checkOpenAction(item, entry, scope, nodes);
      else
        checkPolled(item, entry, scope);
    });
  }
  if (definition_.content == Content::Action)
    rule_.body = store(nodes);
}

void RuleChecker::checkOpenEvent(const Item& item, Entry& entry, Scope scope) {
  KeyedBlock keys(*in_, item);
  if (keys.flag("is_triggered_only") || entry.schedule.irregular)
    entry.schedule = {};
  entry.fireOnce = keys.flag("fire_only_once");
  if (const std::optional<Item> cooldown = keys.take("cooldown")) {
    KeyedBlock time(*in_, *cooldown);
    entry.cooldown = static_cast<uint32_t>(duration(time).value_or(0));
  }
  if (const std::optional<Item> mean = keys.take("mean_time_to_happen"); mean && entry.schedule.every != 0) {
    KeyedBlock time(*in_, *mean);
    const double days = std::max(duration(time).value_or(0), entry.schedule.every);
    entry.chance = store(in_->keyRange(*mean), numberOf(100 * entry.schedule.every / days));
  }
  checkTrigger(keys.take("trigger"), entry, scope);
  Nodes nodes;
  for (const char* key : kEventEffects)
    for (const Item& effect : keys.takeAll(key))
      appendStatements(effect, in_->block(effect), Role::Effect, scope, nodes);
  rule_.body = store(nodes);
  entry.options = options(keys.takeAll("option"), scope);
}

/// The lists of every definition of an action are merged; the last trigger stands.
void RuleChecker::checkOpenAction(const Item& item, Entry& entry, Scope scope, Nodes& nodes) {
  KeyedBlock keys(*in_, item);
  checkTrigger(keys.take("trigger"), entry, scope);
  for (const Item& effect : keys.takeAll("effect"))
    appendStatements(effect, in_->block(effect), Role::Effect, scope, nodes);
  for (const auto& [key, content] : kFiredInOrder)
    for (const Item& list : keys.takeAll(key))
      fireList(list, content, nodes);
  for (const auto& [key, content] : kFiredByWeight)
    for (const Item& list : keys.takeAll(key))
      fireByWeight(list, content, nodes);
}

void RuleChecker::fireList(const Item& list, Content content, Nodes& nodes) {
  double days = 0;
  for (const Item& item : list.isBlock() ? in_->children(*list.node) : Items{list}) {
    if (item.node->isScalar()) {
      fireNamed(valueOf(item), content, days, 1, nodes);
    } else if (item.key == "delay") {
      KeyedBlock time(*in_, item);
      days = duration(time).value_or(0);
    }
  }
}

/// `weight = name` entries, of which one is drawn if `chance_to_happen` allows.
void RuleChecker::fireByWeight(const Item& list, Content content, Nodes& nodes) {
  KeyedBlock keys(*in_, list);
  const double chance =
      std::clamp(keys.number("chance_to_happen").value_or(Fixed::whole(100)).toDouble() / 100, 0.0, 1.0);
  const auto weightOf = [](const Item& item) {
    return std::max(Fixed::parse(item.key).value_or(Fixed{}).toDouble(), 0.0);
  };
  double total = 0;
  for (const Item& item : keys.rest())
    total += weightOf(item);
  Nodes drawn;
  for (const Item& item : keys.rest())
    if (weightOf(item) > 0)
      fireNamed(valueOf(item), content, 0, weightOf(item) / total, drawn);
  const SourceRange key = in_->keyRange(list);
  nodes.push_back({key, list.node->valueEnd, node::Chance{store(key, numberOf(100 * chance)), store(drawn)}});
}

void RuleChecker::fireNamed(const Spelling& name, Content content, double days, double share, Nodes& nodes) {
  in_->expect(name.item, symbolKindOf(content));
  const DefinitionId target = findDefinition(name.word, content);
  if (!target)
    return;
  mention(name.word, target);
  node::Fire fired = fire(target, days > 0 ? store(name.range, numberOf(std::max(days, 1.0))) : nullptr);
  fired.share = share;
  nodes.push_back({name.range, name.range.end, fired});
}

void RuleChecker::checkPolled(const Item& item, Entry& entry, Scope scope) {
  const Profile::PolledBlock& polled = *definition_.block;
  entry.label = polled.label;
  Nodes allowed;
  appendGuards(*definition_.parts.back()->owner, scope, allowed);
  for (const DefinitionId category : definition_.related) {
    const Declaration& declaration = context_.definitions[category].declaration();
    withReaderOf(declaration, [&] { appendGuards(*declaration.node, scope, allowed); });
  }
  entry.allowed = store(allowed);

  Nodes nodes(rule_.body.begin(), rule_.body.end());
  const SourceRange key = in_->keyRange(item);
  if (polled.content == Content::Condition) {
    checkTrigger(item, entry, scope);
  } else if (polled.content == Content::Formula) {
    nodes.push_back({key, item.node->valueEnd, node::Step{node::Step::Op::Set, value(item, Type{}, scope)}});
  } else if (polled.content == Content::Action) {
    checkOpenAction(item, entry, scope, nodes);
  } else {
    appendStatements(item, in_->block(item), Role::Effect, scope, nodes);
  }
  rule_.body = store(nodes);
}

/// The blocks of a definition or its category that must hold before the polled one is run.
void RuleChecker::appendGuards(const SyntaxNode& definition, Scope scope, Nodes& nodes) {
  for (const std::string& key : definition_.block->after)
    if (const SyntaxNode* guard = findEntry(in_->tree(), definition, key);
        guard && guard != definition_.parts.back()->node)
      appendStatements(in_->read(*guard), in_->block(in_->read(*guard)), Role::Condition, scope, nodes);
}

} // namespace bsm
