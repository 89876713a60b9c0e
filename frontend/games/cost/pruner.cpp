#include "frontend/games/cost/pruner.h"

#include "frontend/games/cost/schedule.h"

namespace bsm::games {

Pruner::Pruner(const Mod& mod, const World& world)
    : mod_(mod), profile_(*mod.project.profile), words_(profile_.costWords), world_(world),
      resolver_(
          mod.knowledge, mod.shared,
          [this](llvm::StringRef name, Content content, FileId from) { return find(name, content, from); }),
      expander_(mod.shared) {}

Pruned Pruner::prune(const Form& form, Rule& rule) {
  const Definition& definition = mod_.definitions[form.definition];
  const Declaration& declaration = definition.declaration();
  rule_ = &rule;
  rule.kind = ruleKindOf(definition.content);
  rule.name = definition.name;
  // A mod's addition to one of the game's on_actions is shown where the mod has it.
  const auto* const own = llvm::find_if(
      definition.parts, [&](const Declaration* part) { return mod_.store.sources[part->file].reported; });
  const Declaration& shown = own == definition.parts.end() ? declaration : **own;
  rule.range = shown.nameRange;
  rule.end = (shown.owner ? shown.owner : shown.node)->valueEnd;
  rule.hasParameters = declaration.hasParameters;
  isEntry_ = isEntry(definition.content);
  if (isEntry_) {
    const Profile::Timing* timing = timingOf(profile_, definition);
    rule.scope = timing ? timing->scope : TableId();
    entryRule(definition);
  } else {
    rule.scope = form.scope;
    namedRule(form, definition);
  }
  noteText(definition);
  return finish();
}

Pruned Pruner::prune(const ProjectFile& file, const LooseBlock& block, Rule& rule) {
  rule_ = &rule;
  rule.kind = RuleKind::Polled;
  rule.name = llvm::StringRef(block.name).copy(rule.arena);
  rule.range = block.nameRange;
  rule.end = block.end;
  isEntry_ = true;
  // The folder says what it is.
  const auto [top, beneath] = file.path().rsplit('/').first.split('/');
  bsm::Entry entry{(beneath.empty() ? top : beneath.split('/').first).copy(rule.arena)};
  entry.schedule.onStart =
      llvm::any_of(words_.runAtStart, [&](llvm::StringRef folder) { return isWithin(file.path(), folder); });
  entry.schedule.irregular = !entry.schedule.onStart;
  Nodes effects;
  polledBlock(expander_.read(*block.file, *block.node, &block.arguments), block.role, entry, effects);
  rule.body = store(effects);
  rule.entry = make(entry);
  pruned_.readsSharedText = true;
  return finish();
}

Pruned Pruner::finish() {
  findSites();
  rule_->namesOuterRow = std::exchange(outerRows_, 0) != 0;
  expander_.clear();
  return std::exchange(pruned_, {});
}

void Pruner::namedRule(const Form& form, const Definition& definition) {
  Nodes nodes;
  for (const Declaration* part : definition.parts) {
    if (const Knowledge::OutlinedRule* outlined =
            mod_.knowledge.outlinedRule(part->origin->id, definition.name)) {
      nodes.push_back({part->nameRange, part->nameRange.end, node::Unknown{.hidesScans = outlined->scans}});
      pruned_.bears |= outlined->scans;
      continue;
    }
    const Statement& whole =
        resolver_.resolveCall(definition.content, mod_.store[part->file], *part->node,
                              part->argumentsWith(form.arguments), {World::scopesOf(form.scope)});
    if (whole.isBlock())
      append(statementsOf(whole), roleOf(definition.content), nodes);
    else
      nodes.push_back(
          {whole.keyRange(), whole.node->valueEnd, node::Step{node::Step::Op::Set, value(&whole)}});
  }
  rule_->body = store(nodes);
}

void Pruner::noteText(const Definition& definition) {
  if (mod_.shared.scripts.empty() && profile_.dialect.sharedConstants.empty())
    return;
  pruned_.readsSharedText = !definition.related.empty() || !pruned_.alsoRead.empty();
  for (const Declaration* part : definition.parts) {
    const SyntaxNode& whole = part->owner ? *part->owner : *part->node;
    const llvm::StringRef text =
        llvm::StringRef(mod_.store[part->file].tree.text).slice(whole.valueBegin, whole.valueEnd);
    pruned_.readsSharedText |= text.find_first_of("@$") != llvm::StringRef::npos ||
                               llvm::any_of(mod_.shared.includeWords, [&](llvm::StringRef word) {
                                 return text.contains_insensitive(word);
                               });
  }
}

/// Nodes move while a rule is made, and some are dropped, so only now is it known where the sites are.
void Pruner::findSites() {
  std::vector<Pruned::Site> made = std::exchange(pruned_.sites, {});
  if (made.empty())
    return;
  pruned_.sites.reserve(made.size());
  forEachNode(*rule_, [&](const Node& node) {
    const auto* fired = node.as<node::Fire>();
    if (const RuleId standIn = fired ? fired->rule : calleeOf(node))
      // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): the node is this rule's own.
      pruned_.sites.push_back({std::move(made[standIn.index].target), const_cast<Node*>(&node), node.what});
  });
}

DefinitionId Pruner::find(SoughtName name, Content content, FileId from) {
  pruned_.lookups.add(name.fingerprint);
  return mod_.definitions.find(name, content, from);
}

RuleId Pruner::site(Form target) {
  ++kept_;
  const Definition& definition = mod_.definitions[target.definition];
  if (!definition.declaration().hasParameters)
    target.arguments.clear();
  pruned_.sites.push_back({std::move(target)});
  return RuleId(pruned_.sites.size() - 1);
}

const Statement& Pruner::resolve(const Entry& block, Role role) {
  const Scopes own = World::scopesOf(rule_->scope);
  return resolver_.resolveCall(contentOf(role), block.reading->file, *block.node, block.reading->arguments,
                               {own, own});
}

Pruner::Statements Pruner::statementsOf(const Statement& block) {
  Statements statements;
  for (const Statement& child : block.children())
    if (!child.node->isBare() && child.node->keyKind != SyntaxKind::Error)
      statements.push_back(&child);
  return statements;
}

namespace {

const Statement* takeIf(llvm::SmallVectorImpl<const Statement*>& statements,
                        llvm::function_ref<bool(const Statement*)> wanted) {
  const auto* const first = llvm::find_if(statements, wanted);
  if (first == statements.end())
    return nullptr;
  const Statement* found = *first;
  llvm::erase_if(statements, wanted);
  return found;
}

} // namespace

const Statement* Pruner::take(Statements& statements, llvm::StringRef key) {
  return takeIf(statements, [&](const Statement* next) { return next->key.equals_insensitive(key); });
}

const Statement* Pruner::take(Statements& statements, Part part) const {
  return takeIf(statements, [&](const Statement* next) { return words_.is(next->key, part); });
}

} // namespace bsm::games
