#include "frontend/games/cost/pruner.h"
#include "frontend/games/cost/schedule.h"

namespace bsm::games {

void Pruner::entryRule(const Definition& definition) {
  bsm::Entry entry{nameOf(definition.content)};
  const Profile::Timing* timing = timingOf(profile_, definition);
  Nodes effects;
  Entries keys;
  for (const Declaration* part : definition.parts)
    keys.append(expander_.children(read(*part, part->owner ? *part->owner : *part->node)));
  if (definition.content == Content::Event)
    inherit(keys);
  if (timing) {
    const llvm::ArrayRef<llvm::StringRef> categories = definition.parts.back()->related;
    const bool unseen = definition.block && !categories.empty() && definition.related.empty();
    entry.schedule = scheduleOf(*timing, keys, unseen ? categories.front() : "", world_.schema);
  }
  if (definition.content == Content::Event)
    event(keys, entry, effects);
  else if (definition.content == Content::Action)
    action(keys, entry, effects);
  else
    polled(definition, keys, entry, effects);
  rule_->body = store(effects);
  rule_->entry = make(entry);
}

Entry Pruner::read(const Declaration& declaration, const SyntaxNode& node) {
  return expander_.read(mod_.store[declaration.file], node, declaration.arguments);
}

/// Adds the keys that an event lacks from the one that it names as its base, and so on.
void Pruner::inherit(Entries& keys) {
  constexpr size_t kLongestLine = 8;
  size_t own = 0;
  for (size_t step = 0; step < kLongestLine; ++step) {
    const auto* const named = llvm::find_if(llvm::drop_begin(keys, own), [&](const Entry& key) {
      return words_.partOf(key.key) == Part::Inherits;
    });
    const DefinitionId base =
        named == keys.end() ? DefinitionId() : find(named->value, Content::Event, named->tree().file);
    if (!base)
      return;
    pruned_.alsoRead.push_back(base);
    own = keys.size();
    const Declaration& declaration = mod_.definitions[base].declaration();
    for (const Entry& key : expander_.children(read(declaration, *declaration.node))) {
      const std::optional<Part> part = words_.partOf(key.key);
      if (part == Part::Inherits || part == Part::Option ||
          !findKey(llvm::ArrayRef(keys).take_front(own), key.key))
        keys.push_back(key);
    }
  }
}

void Pruner::event(llvm::ArrayRef<Entry> keys, bsm::Entry& entry, Nodes& effects) {
  llvm::SmallVector<Option> options;
  const Entry* meanTime = nullptr;
  bool polls = !entry.schedule.irregular;
  for (const Entry& key : keys) {
    const std::optional<Part> part = words_.partOf(key.key);
    if (part == Part::Trigger && !entry.triggerKey.file)
      trigger(key, entry);
    else if (part == Part::Effect)
      appendBlock(key, Role::Effect, effects);
    else if (part == Part::Option)
      options.push_back(option(key));
    else if (part == Part::NotPolled)
      polls &= parseFlag(key.value) != true;
    else if (part == Part::Once)
      entry.fireOnce = parseFlag(key.value) == true;
    else if (part == Part::Cooldown)
      entry.cooldown = static_cast<uint32_t>(duration(key).value_or(0));
    else if (part == Part::MeanTime)
      meanTime = &key;
  }
  entry.options = copy<Option>(options);
  if (!polls)
    entry.schedule = {};
  if (const double every = entry.schedule.every; meanTime && every != 0)
    entry.chance =
        number(meanTime->keyRange(), 100 * every / std::max(duration(*meanTime).value_or(0), every));
}

Option Pruner::option(const Entry& block) {
  Statements rest = statementsOf(resolve(block, Role::Effect));
  Option option{.range = block.keyRange()};
  option.trigger = this->block(take(rest, Part::Trigger), Role::Condition);
  option.aiChance = value(take(rest, Part::OptionWeight));
  option.effect = body(rest, Role::Effect);
  return option;
}

/// `keys` are those of all its definitions. Their lists add up, but one trigger stands, and in most games
/// one effect.
void Pruner::action(llvm::ArrayRef<Entry> keys, bsm::Entry& entry, Nodes& effects) {
  const auto last = [&](Part part) {
    const auto found =
        llvm::find_if(llvm::reverse(keys), [&](const Entry& key) { return words_.partOf(key.key) == part; });
    return found == keys.rend() ? nullptr : &*found;
  };
  if (const Entry* test = last(Part::Trigger))
    trigger(*test, entry);
  const Entry* effect = last(Part::Effect);
  for (const Entry& key : keys) {
    const std::optional<Part> part = words_.partOf(key.key);
    if (part == Part::Effect && (words_.mergesEffects || &key == effect))
      appendBlock(key, Role::Effect, effects);
    else if (part == Part::Events || part == Part::Actions)
      fireList(key, part == Part::Events ? Content::Event : Content::Action, effects);
    else if (part == Part::DrawnEvents || part == Part::DrawnActions)
      fireDrawn(key, part == Part::DrawnEvents ? Content::Event : Content::Action, effects);
  }
}

/// `keys` are those of the definition that the block stands in.
void Pruner::polled(const Definition& definition, llvm::ArrayRef<Entry> keys, bsm::Entry& entry,
                    Nodes& effects) {
  const Profile::PolledBlock& polled = *definition.block;
  entry.label = polled.label;
  Nodes allowed;
  const auto appendGuards = [&](llvm::ArrayRef<Entry> among) {
    for (const std::string& key : polled.after)
      if (const Entry* guard = findKey(among, key); guard && guard->node != definition.parts.back()->node)
        appendBlock(*guard, Role::Condition, allowed);
  };
  appendGuards(keys);
  for (const DefinitionId category : definition.related) {
    const Declaration& declaration = mod_.definitions[category].declaration();
    appendGuards(expander_.children(read(declaration, *declaration.node)));
  }
  entry.allowed = store(allowed);

  for (const Declaration* part : definition.parts) {
    Entry block = read(*part, *part->node);
    if (const Entry* included = part->node == part->owner ? findKey(keys, polled.key) : nullptr)
      block = *included;
    if (polled.content == Content::Condition)
      trigger(block, entry);
    else if (polled.content == Content::Formula)
      effects.push_back({block.keyRange(), block.node->valueEnd,
                         node::Step{node::Step::Op::Set, value(&resolve(block, Role::Formula))}});
    else if (polled.content == Content::Action)
      action(expander_.children(block), entry, effects);
    else
      appendBlock(block, Role::Effect, effects);
  }
}

void Pruner::trigger(const Entry& block, bsm::Entry& entry) {
  entry.triggerKey = block.keyRange();
  entry.trigger = this->block(&resolve(block, Role::Condition), Role::Condition);
}

void Pruner::appendBlock(const Entry& block, Role role, Nodes& nodes) {
  append(statementsOf(resolve(block, role)), role, nodes);
}

void Pruner::fireList(const Entry& list, Content content, Nodes& nodes) {
  double days = 0;
  for (const Entry& next : list.isBlock() ? expander_.children(list) : Entries{list}) {
    if (words_.partOf(next.key) == Part::Delay)
      days = duration(next).value_or(0);
    else if (const std::optional<Node> fired = fireNamed(next, content, days))
      nodes.push_back(*fired);
  }
}

/// `weight = name` entries, of which one is drawn if the list's chance allows.
void Pruner::fireDrawn(const Entry& list, Content content, Nodes& nodes) {
  const auto amountOf = [](llvm::StringRef text) {
    return std::max(Fixed::parse(text).value_or(Fixed{}).toDouble(), 0.0);
  };
  const Entries keys = expander_.children(list);
  double percent = 100;
  double total = 0;
  for (const Entry& key : keys) {
    total += amountOf(key.key);
    if (words_.partOf(key.key) == Part::DrawChance && Fixed::parse(key.value))
      percent = std::min(amountOf(key.value), percent);
  }
  Nodes drawn;
  for (const Entry& key : keys)
    if (const double weight = amountOf(key.key); weight > 0)
      if (const std::optional<Node> fired = fireNamed(key, content, 0, weight / total))
        drawn.push_back(*fired);
  nodes.push_back(
      {list.keyRange(), list.node->valueEnd, node::Chance{number(list.keyRange(), percent), store(drawn)}});
}

std::optional<Node> Pruner::fireNamed(const Entry& name, Content content, double days, double share) {
  const DefinitionId target =
      name.node->isScalar() ? find(name.value, content, name.tree().file) : DefinitionId();
  if (!target)
    return std::nullopt;
  pruned_.bears = true;
  const SourceRange range = name.valueRange();
  return Node{range, range.end,
              node::Fire{site({target}), days > 0 ? number(range, std::max(days, 1.0)) : nullptr, share}};
}

} // namespace bsm::games
