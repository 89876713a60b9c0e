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
    Entries all = keys;
    all.append(keysOfCategory(definition, keys, *timing));
    entry.schedule = scheduleOf(expander_, *timing, all, unseen ? categories.front() : "", world_.schema);
    if (!findKey(all, timing->prefilter))
      entry.missingPrefilter = timing->prefilter;
  }
  if (definition.parts.size() > 1)
    entry.names = copy<SourceRange>(
        llvm::to_vector(llvm::map_range(definition.parts, std::mem_fn(&Declaration::nameRange))));
  if (definition.content == Content::Event)
    event(keys, entry, effects);
  else if (definition.content == Content::Action)
    action(keys, entry, effects);
  else
    polled(definition, keys, entry, effects);
  rule_->body = store(effects);
  rule_->entry = make(entry);
}

Entries Pruner::keysOfCategory(const Definition& definition, llvm::ArrayRef<Entry> keys,
                               const Profile::Timing& timing) {
  DefinitionId category =
      definition.block && !definition.related.empty() ? definition.related.front() : DefinitionId();
  if (const Entry* named = timing.categoryKey.empty() ? nullptr : findKey(keys, timing.categoryKey)) {
    category = find(named->value, Content::Category, named->tree().file);
    if (category)
      pruned_.alsoRead.push_back(category);
  }
  if (!category)
    return {};
  const Declaration& declaration = mod_.definitions[category].declaration();
  return expander_.children(read(declaration, *declaration.node));
}

Entry Pruner::read(const Declaration& declaration, const SyntaxNode& node) {
  return expander_.read(mod_.store[declaration.file], node, declaration.arguments);
}

/// Adds the keys that an event lacks from the one that it names as its base, and so on.
void Pruner::inherit(Entries& keys) {
  constexpr size_t kLongestLine = 8;
  size_t own = 0;
  for (size_t step = 0; step < kLongestLine; ++step) {
    const auto* const named = llvm::find_if(
        llvm::drop_begin(keys, own), [&](const Entry& key) { return words_.is(key.key, Part::Inherits); });
    const DefinitionId base =
        named == keys.end() ? DefinitionId() : find(named->value, Content::Event, named->tree().file);
    if (!base)
      return;
    pruned_.alsoRead.push_back(base);
    own = keys.size();
    const Declaration& declaration = mod_.definitions[base].declaration();
    for (const Entry& key : expander_.children(read(declaration, *declaration.node))) {
      const CostWords::Parts parts = words_.partsOf(key.key);
      if (parts.has(Part::Inherits) || parts.has(Part::Option) ||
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
    const CostWords::Parts parts = words_.partsOf(key.key);
    if (parts.has(Part::Trigger) && !entry.triggerKey.file)
      trigger(key, entry);
    else if (parts.has(Part::Effect))
      appendBlock(key, Role::Effect, effects);
    else if (parts.has(Part::Option))
      options.push_back(option(key));
    else if (parts.has(Part::NotPolled))
      polls &= parseFlag(key.value) != true;
    else if (parts.has(Part::Once))
      entry.fireOnce = parseFlag(key.value) == true;
    else if (parts.has(Part::Cooldown))
      entry.cooldown = static_cast<uint32_t>(duration(key).value_or(0));
    else if (parts.has(Part::MeanTime))
      meanTime = &key;
    else if (parts.has(Part::Prefilter))
      entry.allowed = block(&resolve(key, Role::Condition), Role::Condition);
  }
  for (const Entry& key : keys)
    if (&key == meanTime || words_.is(key.key, Part::Weight))
      weight(key, entry);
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
        llvm::find_if(llvm::reverse(keys), [&](const Entry& key) { return words_.is(key.key, part); });
    return found == keys.rend() ? nullptr : &*found;
  };
  if (const Entry* test = last(Part::Trigger))
    trigger(*test, entry);
  if (const Entry* drawn = last(Part::Weight))
    weight(*drawn, entry);
  const Entry* effect = last(Part::Effect);
  for (const Entry& key : keys) {
    const CostWords::Parts parts = words_.partsOf(key.key);
    if (parts.has(Part::Effect) && (words_.mergesEffects || &key == effect))
      appendBlock(key, Role::Effect, effects);
    else if (parts.has(Part::Events) || parts.has(Part::Actions))
      fireList(key, parts.has(Part::Events) ? Content::Event : Content::Action, effects);
    else if (parts.has(Part::DrawnEvents) || parts.has(Part::DrawnActions))
      fireDrawn(key, parts.has(Part::DrawnEvents) ? Content::Event : Content::Action, effects);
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
  appendGuards(keysOfCategory(definition, keys, polled.timing));
  entry.allowed = store(allowed);

  if (polled.timing.ownPeriod)
    return timedBlocks(keys, polled.key, entry, effects);
  for (const Declaration* part : definition.parts) {
    Entry block = read(*part, *part->node);
    if (const Entry* included = part->node == part->owner ? findKey(keys, polled.key) : nullptr)
      block = *included;
    if (polled.content != Content::Action)
      polledBlock(block, roleOf(polled.content), entry, effects);
    else if (block.isBlock())
      action(expander_.children(block), entry, effects);
    else
      fireList(block, Content::Action, effects);
    entry.triggerKey = block.keyRange();
  }
}

void Pruner::polledBlock(const Entry& block, Role role, bsm::Entry& entry, Nodes& effects) {
  entry.triggerKey = block.keyRange();
  if (role == Role::Condition)
    trigger(block, entry);
  else if (role == Role::Formula)
    effects.push_back({block.keyRange(), block.node->valueEnd,
                       node::Step{node::Step::Op::Set, value(&resolve(block, role))}});
  else
    llvm::append_range(effects, triggered(resolve(block, role)));
}

/// One rule stands for all the blocks with this key: it has the shortest of their periods, and each of the
/// others runs in its share of those.
void Pruner::timedBlocks(llvm::ArrayRef<Entry> keys, llvm::StringRef key, bsm::Entry& entry, Nodes& effects) {
  llvm::SmallVector<std::pair<const Entry*, double>> blocks;
  for (const Entry& block : keys)
    if (block.key.equals_insensitive(key))
      blocks.emplace_back(&block, std::max(duration(block).value_or(0), 1.0));
  if (blocks.empty())
    return;
  entry.schedule.every = std::ranges::min(blocks | std::views::values);
  entry.schedule.irregular = false;
  entry.triggerKey = blocks.front().first->keyRange();
  for (const auto& [block, days] : blocks)
    effects.push_back({block->keyRange(), block->node->valueEnd,
                       node::Chance{number(block->keyRange(), 100 * entry.schedule.every / days),
                                    triggered(resolve(*block, Role::Effect))}});
}

void Pruner::trigger(const Entry& block, bsm::Entry& entry) {
  entry.triggerKey = block.keyRange();
  entry.trigger = this->block(&resolve(block, Role::Condition), Role::Condition);
}

/// A weight is worked out for each candidate that passes its trigger, so it stands at the end of that.
void Pruner::weight(const Entry& block, bsm::Entry& entry) {
  const size_t keptBefore = kept_;
  Nodes tests(entry.trigger.begin(), entry.trigger.end());
  tests.push_back(*value(&resolve(block, Role::Formula)));
  if (kept_ != keptBefore)
    entry.trigger = store(tests);
}

void Pruner::appendBlock(const Entry& block, Role role, Nodes& nodes) {
  append(statementsOf(resolve(block, role)), role, nodes);
}

void Pruner::fireList(const Entry& list, Content content, Nodes& nodes) {
  double days = 0;
  for (const Entry& next : list.isBlock() ? expander_.children(list) : Entries{list}) {
    if (words_.is(next.key, Part::Delay))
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
  double total = 0;
  for (const Entry& key : keys)
    total += amountOf(key.key);
  Nodes drawn;
  for (const Entry& key : keys)
    if (const double weight = amountOf(key.key); weight > 0)
      if (const std::optional<Node> fired = fireNamed(key, content, 0, weight / total))
        drawn.push_back(*fired);
  // The chance of no draw is worked out only once the chance of a draw has passed.
  for (const Part part : {Part::NoDrawChance, Part::DrawChance}) {
    const Entry* chance = llvm::find_if(keys, [&](const Entry& key) { return words_.is(key.key, part); });
    if (chance == keys.end())
      continue;
    if (!Fixed::parse(chance->value)) {
      drawn.insert(drawn.begin(), {chance->keyRange(), chance->node->valueEnd,
                                   node::Step{node::Step::Op::Set, value(&resolve(*chance, Role::Formula))}});
      continue;
    }
    const double stated = std::min(amountOf(chance->value), 100.0);
    const Value percent = number(list.keyRange(), part == Part::DrawChance ? stated : 100 - stated);
    drawn = {Node{list.keyRange(), list.node->valueEnd, node::Chance{percent, store(drawn)}}};
  }
  nodes.append(drawn);
}

std::optional<Node> Pruner::fireNamed(const Entry& name, Content content, double days, double share) {
  const DefinitionId target =
      name.node->isScalar() ? find(name.value, content, name.tree().file) : DefinitionId();
  if (!target)
    return std::nullopt;
  pruned_.bears = pruned_.works = true;
  const SourceRange range = name.valueRange();
  return Node{range, range.end,
              node::Fire{site({target}), days > 0 ? number(range, std::max(days, 1.0)) : nullptr, share}};
}

} // namespace bsm::games
