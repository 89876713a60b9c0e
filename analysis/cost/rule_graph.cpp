#include "analysis/cost/rule_graph.h"

#include "analysis/cost/pulse_rows.h"

#include <llvm/ADT/SetVector.h>

namespace bsm::cost {
namespace {

/// How many rules are searched for the timer that a rule sets for itself.
constexpr size_t kLongestSearch = 128;

} // namespace

RuleGraph::RuleGraph(const Summaries& all)
    : summaries(all), isFired_(all.program().rules.size()), seldomFlags_(findSeldomFlags(all)) {
  const Program& program = summaries.program();
  for (const RuleId id : program.entries)
    if (summaries[id].traits.fires)
      roots_.push_back(id.index);
  for (const RuleId id : program.calleesFirst) {
    flagsWritten_.insert_range(summaries[id].flagsWritten);
    for (const Link& link : summaries[id].links) {
      isFired_[link.target] = true;
      if (link.kind == Link::Kind::Timer)
        timerTargets_.insert(link.target);
    }
  }

  const Components cycles = components([](const Link&) { return true; });
  ever_ = spreadTraits(cycles, true);
  atOnce_ = spreadTraits(components([](const Link& link) { return link.kind != Link::Kind::Timer; }), false);
  for (const RuleId id : program.entries) {
    if (const std::optional<EntryPoint> entry = entryPointOf(id, cycles)) {
      entryPoints_.push_back(*entry);
      if (entry->cadence == EntryPoint::Cadence::SelfArming)
        selfArming_.insert(id);
    }
  }
  if (!selfArming_.empty())
    narrowPulses(cycles);
}

void RuleGraph::narrowPulses(const Components& cycles) {
  const IdVector<RuleId, double> started = startedRows(*this, cycles);
  for (EntryPoint& entry : entryPoints_) {
    const Rule& rule = summaries.program().rule(entry.rule);
    if (entry.cadence != EntryPoint::Cadence::SelfArming || summaries.runsOf(rule))
      continue;
    // One that nothing can stop is meant as a pulse, unless it is seen to be started on few rows.
    const bool endless =
        rule.entry->trigger.empty() && llvm::any_of(summaries[entry.rule].links, [&](const Link& link) {
          return link.target == entry.rule && !link.conditional;
        });
    const bool narrows = summaries.program().policy.seesAllScripts ? started[entry.rule] > 0 && !endless
                                                                   : started[entry.rule] > 0 || !endless;
    if (narrows)
      entry.rows = std::min(entry.rows, std::max(started[entry.rule], 1.0));
  }
}

Components RuleGraph::components(llvm::function_ref<bool(const Link&)> follow) const {
  return {summaries.program().rules.size(), roots_, [&](uint32_t from, Components::Targets& targets) {
            for (const Link& link : summaries[RuleId(from)].links)
              if (follow(link))
                targets.push_back(link.target.index);
          }};
}

IdVector<RuleId, Traits> RuleGraph::spreadTraits(const Components& components, bool throughTimers) const {
  IdVector<RuleId, Traits> result(summaries.program().rules.size());
  for (const RuleId id : result.ids())
    result[id] = summaries[id].traits;
  for (size_t component = 0; component < components.count(); ++component) {
    Traits traits;
    for (const uint32_t member : components.members(component)) {
      traits.add(result[RuleId(member)]);
      for (const Link& link : summaries[RuleId(member)].links)
        if (throughTimers || link.kind != Link::Kind::Timer)
          traits.add(result[link.target]);
    }
    for (const uint32_t member : components.members(component))
      result[RuleId(member)] = traits;
  }
  return result;
}

/// The shortest constant delay after which the rule, or what it calls and fires at once, fires it again.
double RuleGraph::ownTimerDays(RuleId id, const Components& cycles) const {
  if (!timerTargets_.contains(id))
    return 0;
  double shortest = 0;
  llvm::SmallSetVector<RuleId, 8> reached;
  reached.insert(id);
  for (size_t i = 0; i < reached.size() && i < kLongestSearch; ++i) {
    for (const Link& link : summaries[reached[i]].links) {
      if (link.waits)
        continue;
      if (link.target == id && link.days > 0)
        shortest = shortest > 0 ? std::min(shortest, link.days) : link.days;
      else if (link.isUndelayed() && cycles.of(link.target.index) == cycles.of(id.index))
        reached.insert(link.target);
    }
  }
  return shortest;
}

std::optional<EntryPoint> RuleGraph::entryPointOf(RuleId id, const Components& cycles) const {
  using Cadence = EntryPoint::Cadence;
  const Program& program = summaries.program();
  const Rule& rule = program.rule(id);
  const Schedule& schedule = rule.entry->schedule;
  const Directives::Runs* stated = summaries.runsOf(rule);

  EntryPoint entry{id, Cadence::Periodic, schedule.rows.value_or(rowsOf(program.schema, rule.scope, 1)),
                   schedule.every};
  if (stated) {
    entry.rows = stated->rows.value_or(entry.rows);
    entry.period = stated->every.value_or(entry.period);
  }
  if (!entry.hasPeriod()) {
    entry.period = ownTimerDays(id, cycles);
    entry.cadence = entry.hasPeriod()                                                    ? Cadence::SelfArming
                    : schedule.onStart || schedule.onMigrate || schedule.onChooseCountry ? Cadence::AtStart
                                                                                         : Cadence::Unknown;
  }
  // A profile knows its game's actions by a pattern, which a mod's own can match too.
  const bool onlyFired = (rule.kind == RuleKind::Event || rule.kind == RuleKind::Action) &&
                         (!schedule.irregular || isFired_[id]);
  if (entry.cadence == Cadence::Unknown && onlyFired)
    return std::nullopt;
  if (stated && stated->once)
    return EntryPoint{id, Cadence::Once, entry.rows};
  return entry;
}

} // namespace bsm::cost
