#include "backend/lower/queries.h"

#include "backend/lower/lowering.h"

#include <llvm/ADT/DenseSet.h>

#include <set>

namespace bsm {
namespace {

bool canBeQuery(const Rule& rule) {
  return rule.kind == RuleKind::Formula || rule.kind == RuleKind::Condition;
}

EntryId addQuery(BundleBuilder& builder, RuleId id, bool alwaysTraced) {
  const Rule& rule = builder.program.rule(id);
  EntryPoint entry =
      entryFor(builder, rule,
               rule.kind == RuleKind::Formula ? EntryPoint::Kind::Formula : EntryPoint::Kind::Condition);
  entry.body = builder.functionOf({id, /*onRoot=*/true, alwaysTraced});
  entry.traced = builder.functionOf({id, /*onRoot=*/true, /*traced=*/true});
  return builder.bundle.entries.add(std::move(entry));
}

/// The rules that no entry reaches and that depend on what a caller would have given them.
llvm::DenseSet<RuleId> findIncomplete(const Program& program) {
  llvm::DenseSet<RuleId> incomplete;
  for (const RuleId id : program.unreached) {
    const Rule& rule = program.rule(id);
    bool isComplete =
        rule.scope && llvm::none_of(rule.calls, [&](RuleId each) { return incomplete.contains(each); });
    forEachNode(rule, [&](const Node& node) {
      const Path* path = pathOf(node);
      isComplete = isComplete && !node.as<node::Unknown>() && (!path || (path->start && path->table));
    });
    if (!isComplete)
      incomplete.insert(id);
  }
  return incomplete;
}

void addNamedRules(BundleBuilder& builder) {
  const Program& program = builder.program;
  llvm::DenseSet<RuleId> leftOut = findIncomplete(program);
  leftOut.insert_range(program.probes);
  // A command that scripts call has the form of a condition too.
  std::set<SourceRange> entries;
  for (const RuleId id : program.entries)
    entries.insert(program.rule(id).range);
  std::set<std::tuple<std::string_view, RuleKind, TableId>> added;
  for (const RuleId id : program.allRules()) {
    const Rule& rule = program.rule(id);
    const bool standsAlone = !rule.hasParameters && (rule.root == rule.scope || !builder.usesRoot(id));
    if (canBeQuery(rule) && standsAlone && !leftOut.contains(id) && !entries.contains(rule.range) &&
        added.emplace(rule.name, rule.kind, rule.scope).second)
      addQuery(builder, id, /*alwaysTraced=*/false);
  }
}

void traceTriggers(BundleBuilder& builder, RuleId id) {
  const Entry& source = *builder.program.rule(id).entry;
  EntryPoint& entry = builder.bundle.entries[builder.entryOf.at(id)];
  const auto trace = [&](Body trigger, std::string_view part) {
    if (trigger.empty())
      return FunctionId();
    const FunctionId function = builder.bundle.functions.add({});
    Lowering(builder, {id, /*onRoot=*/true, /*traced=*/true}, part).conditionFunction(function, trigger);
    return function;
  };
  if (entry.trigger)
    entry.traced = trace(source.trigger, " trigger");
  // Only a player is told why an option is not available.
  if (source.recipient)
    for (const auto& [option, written] : llvm::zip(entry.options, source.options))
      option.traced = trace(written.trigger, " option " + option.name + " trigger");
}

} // namespace

void addQueries(BundleBuilder& builder) {
  for (const RuleId entry : builder.program.entries)
    traceTriggers(builder, entry);
  addNamedRules(builder);
}

EntryId addProbe(BundleBuilder& builder, RuleId id) {
  const Rule& rule = builder.program.rule(id);
  // It runs once, so a second form would not pay.
  if (canBeQuery(rule))
    return addQuery(builder, id, /*alwaysTraced=*/true);
  EntryPoint entry = entryFor(builder, rule, EntryPoint::Kind::Probe);
  entry.body = builder.functionOf({id, /*onRoot=*/true});
  return builder.bundle.entries.add(std::move(entry));
}

} // namespace bsm
