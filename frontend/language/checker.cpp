#include "frontend/language/checker.h"

#include "frontend/language/error_collector.h"
#include "frontend/language/rule_names.h"
#include "frontend/language/system_access.h"
#include "frontend/language/texts.h"

#include <llvm/ADT/BitVector.h>

namespace bsm {

void Checker::check(std::vector<uint32_t> changedNames, Diagnostics& diagnostics) {
  takePasses(std::move(changedNames));
  instances_.finishCheck();
  listRules();

  Program& program = context_.program;
  ErrorCollector collector(context_, instances_, diagnostics);
  for (const std::vector<RuleId>* roots : {&program.entries, &program.probes, &detached_})
    for (const RuleId root : *roots)
      collector.collect(root);
  checkRuleNames(context_, diagnostics);
  // An error may be all that keeps something from being used.
  if (diagnostics.empty()) {
    for (const RuleId id : detached_)
      if (const DefinitionId definition = instances_.key(id).definition;
          !collector.isCalled(definition) && isNamedRule(context_.definitions[definition].content))
        program.findings.uncalledRules.push_back(
            {std::string(program.rule(id).name), program.rule(id).range});
    findUnfiredEvents();
    findUnreadModifierKeys();
  }
  // Each system is followed through all that it calls, here and whenever its bundle is loaded.
  constexpr uint64_t kMaxSystemStatements = 10'000'000;
  uint64_t statements = 0;
  for (const RuleId id : program.entries) {
    if (program.rule(id).kind != RuleKind::System)
      continue;
    // One that is too large by itself has been reported.
    statements += std::min(instances_.record(id).summary.statements, kMaxStatements);
    if (statements > kMaxSystemStatements) {
      diagnostics.push_back(
          {&error::kRuleTooLarge, program.rule(id).range,
           formatted("the project's systems have more than {} statements once their calls are written out",
                     kMaxSystemStatements)});
      return;
    }
    checkSystemAccess(program, id, diagnostics);
  }
}

void Checker::findUnfiredEvents() {
  Program& program = context_.program;
  llvm::BitVector fired(instances_.size());
  for (const RuleId id : program.allRules())
    for (const RuleId target : program.rule(id).fires)
      if (target != id)
        fired.set(target.index);
  for (const RuleId id : program.entries) {
    const Rule& rule = program.rule(id);
    const Schedule& schedule = rule.entry->schedule;
    if (rule.kind == RuleKind::Event && !fired.test(id.index) && schedule.every == 0 && !schedule.onStart &&
        !schedule.onChooseCountry)
      program.findings.unfiredEvents.push_back({std::string(rule.name), rule.range});
  }
}

void Checker::findUnreadModifierKeys() {
  Program& program = context_.program;
  llvm::BitVector read(program.modifiers.keys.size());
  for (const RuleId id : program.allRules())
    for (const ModifierKeyId key : instances_.record(id).modifierKeys)
      read.set(key.index);
  for (const ModifierKeyId key : program.modifiers.keys.ids())
    if (!read.test(key.index))
      program.findings.unreadModifierKeys.push_back(
          {program.modifiers.keys[key], context_.model.modifierKeyRanges[key]});
}

void Checker::takePasses(std::vector<uint32_t> changedNames) {
  const auto needsAnotherAfterPass = [&] {
    instances_.startPass();
    visitEntries();
    visitUnreached();
    return context_.saved.finishPass();
  };
  if (changedNames.empty() && instances_.startAtLastPass()) {
    context_.saved.returnToLastPass();
    if (!needsAnotherAfterPass() && instances_.hasWholeHistory())
      return;
  }
  context_.saved.startCheck();
  instances_.startCheck(std::move(changedNames));
  while (needsAnotherAfterPass()) {
  }
}

void Checker::visitEntries() {
  Program& program = context_.program;
  program.probes.clear();
  std::vector<RuleId> pending;
  const auto visit = [&](RuleId id) {
    pending.push_back(id);
    while (!pending.empty()) {
      const RuleId next = pending.back();
      pending.pop_back();
      if (instances_.isVisited(next))
        continue;
      instances_.visit(next);
      // What is fired comes next, so that saved names reach it in this pass.
      llvm::append_range(pending, instances_.takeFired());
    }
  };
  for (const DefinitionId id : context_.definitions.inLoadOrder) {
    const Definition& definition = context_.definitions[id];
    if (isEntry(definition.content)) {
      visit(instances_.entryOf(id));
    } else if (definition.declaration().probe) {
      const TableId table = definition.declaration().scope.empty() ? kWorld : context_.scopeOf(definition);
      program.probes.push_back(
          instances_.intern({id, roleOf(definition.content), {table, table, {}, false}}));
      visit(program.probes.back());
    }
  }
  for (auto changed = context_.saved.takeChangedArrivals(); !changed.empty();
       changed = context_.saved.takeChangedArrivals())
    for (const DefinitionId id : changed)
      instances_.revisit(instances_.entryOf(id));
}

void Checker::visitUnreached() {
  detached_.clear();
  for (const DefinitionId id : context_.definitions.inLoadOrder) {
    const Definition& definition = context_.definitions[id];
    // A text's values mean nothing where no script shows it, as when a mod has replaced its event.
    if (isCalled(definition.content) && !instances_.isVisited(id) &&
        (definition.content != Content::Text || !showsValues(definition, context_.store)))
      detached_.push_back(fitToSomeTable(id));
  }
  for (std::vector<RuleId> fired = instances_.takeFired(); !fired.empty(); fired = instances_.takeFired())
    for (const RuleId id : fired)
      instances_.visit(id);
}

/// Where no table suits it, the one with the fewest errors is taken to be the one that was meant.
RuleId Checker::fitToSomeTable(DefinitionId id) {
  const Definition& definition = context_.definitions[id];
  const auto errorsOf = [&](RuleId rule) { return instances_.record(rule).summary.errors; };
  const auto checkWith = [&](Scope scope) {
    const RuleId rule = instances_.intern({id, roleOf(definition.content), scope, /*detached=*/true});
    instances_.visit(rule);
    return rule;
  };
  // `root` could be of any table. Where it can be the rule's own row, an engine can evaluate the rule.
  const auto checkIn = [&](TableId table) {
    const RuleId anyRoot = checkWith({table});
    if (errorsOf(anyRoot) > 0 || !instances_.record(anyRoot).summary.usesRoot ||
        definition.content == Content::Effect)
      return anyRoot;
    const RuleId ownRoot = checkWith({table, table});
    return errorsOf(ownRoot) == 0 ? ownRoot : anyRoot;
  };
  if (!definition.declaration().scope.empty())
    return checkIn(context_.scopeOf(definition));
  RuleId best;
  for (const TableId table : context_.model.schema.tables.ids()) {
    if (const RuleId rule = checkIn(table); !best || errorsOf(rule) < errorsOf(best))
      best = rule;
    if (errorsOf(best) == 0 || instances_.record(best).summary.statements > kMaxStatements ||
        instances_.hasRepeatedTooMuch())
      break;
  }
  return best;
}

void Checker::listRules() {
  Program& program = context_.program;
  program.entries.clear();
  for (const DefinitionId id : context_.definitions.inLoadOrder)
    if (isEntry(context_.definitions[id].content) && instances_.isVisited(id))
      program.entries.push_back(instances_.entryOf(id));

  llvm::BitVector listed(instances_.size());
  const auto list = [&](this const auto& self, RuleId id, std::vector<RuleId>& order) -> void {
    if (listed.test(id.index))
      return;
    listed.set(id.index);
    for (const RuleId callee : program.rule(id).calls)
      self(callee, order);
    order.push_back(id);
  };
  program.calleesFirst.clear();
  for (const RuleId id : llvm::concat<const RuleId>(program.entries, program.probes))
    list(id, program.calleesFirst);
  program.unreached.clear();
  for (const RuleId id : detached_)
    list(id, program.unreached);
  program.plainTexts.clear();
  llvm::copy_if(detached_, std::back_inserter(program.plainTexts), [&](RuleId id) {
    return context_.definitions[instances_.key(id).definition].content == Content::Text;
  });
}

void Checker::inspect(Inspection& inspection) {
  const Program& program = context_.program;
  context_.inspecting = &inspection;
  // A macro-like rule has thousands of forms, which tell an editor nothing new.
  constexpr unsigned kMostFormsOfARule = 8;
  llvm::DenseMap<DefinitionId, unsigned> forms;
  for (const RuleId id : program.allRules())
    if (const DefinitionId definition = instances_.key(id).definition;
        llvm::any_of(context_.definitions[definition].parts,
                     [&](const Declaration* part) { return part->file == inspection.file; }) &&
        ++forms[definition] <= kMostFormsOfARule)
      instances_.rehearse(id);
  context_.inspecting = nullptr;
}

} // namespace bsm
