#include "analysis/warnings/warning.h"

namespace bsm {
namespace {

using namespace cost;

constexpr size_t kMostNotes = 12;

/// The undelayed chains that start at each rule.
class Chains {
public:
  explicit Chains(const Findings& findings)
      : program_(findings.program), summaries_(findings.summaries), chains_(program_.rules.size()) {
    findCycles(findings.model.rules);
    const Components order =
        findings.model.rules.components([](const Link& link) { return link.isUndelayed(); });
    for (size_t component = 0; component < order.count(); ++component) {
      const Link* cycle = nullptr;
      for (const uint32_t member : order.members(component)) {
        measure(RuleId(member));
        cycle = cycle ? cycle : chains_[RuleId(member)].cycle;
      }
      for (const uint32_t member : order.members(component))
        chains_[RuleId(member)].cycle = cycle;
    }
  }

  /// A fire on a cycle with no condition on it that the rule leads to, or null.
  const Link* cycleOf(RuleId id) const { return chains_[id].cycle; }

  uint64_t levelsOf(RuleId id) const {
    const RuleKind kind = program_.rule(id).kind;
    return (kind == RuleKind::Event || kind == RuleKind::Action) + chains_[id].deepest[isAction(id)].levels;
  }

  std::vector<Note> deepestChain(RuleId id) const {
    std::vector<Note> notes;
    bool inAction = isAction(id);
    while (const Link* link = notes.size() < kMostNotes ? chains_[id].deepest[inAction].link : nullptr) {
      const bool call = link->kind == Link::Kind::Call;
      notes.push_back({formatted("`{}` {} `{}`", program_.rule(id).name, call ? "calls" : "fires",
                                 program_.rule(link->target).name),
                       link->node->range});
      id = link->target;
      inAction = call ? inAction : isAction(id);
    }
    return notes;
  }

private:
  struct Deepest {
    uint64_t levels = 0;
    const Link* link = nullptr;
  };
  struct Chain {
    /// Beneath the rule's own level, by whether its statements run as part of an action.
    std::array<Deepest, 2> deepest;
    const Link* cycle = nullptr;
  };

  bool isAction(RuleId id) const { return program_.rule(id).kind == RuleKind::Action; }

  bool isCertain(const Link& link) const {
    const Entry* entry = program_.rule(link.target).entry;
    const auto isTrue = [](const Node& test) {
      return test.as<node::Always>() && test.as<node::Always>()->value;
    };
    return link.isUndelayed() && !link.conditional &&
           (!entry || (llvm::all_of(entry->trigger, isTrue) && entry->cooldown == 0 && !entry->fireOnce &&
                       (!entry->chance || summaries_.constantOf(entry->chance) >= 100)));
  }

  void findCycles(const RuleGraph& rules) {
    const Components certain = rules.components([&](const Link& link) { return isCertain(link); });
    for (const uint32_t index : certain.targetsFirst())
      for (const Link& link : summaries_[RuleId(index)].links)
        if (link.kind == Link::Kind::AtOnce && certain.of(link.target.index) == certain.of(index) &&
            isCertain(link))
          chains_[RuleId(index)].cycle = &link;
  }

  /// A link back into a cycle finds its target not yet measured, so no rule counts twice.
  void measure(RuleId id) {
    Chain chain = chains_[id];
    for (const Link& link : summaries_[id].links) {
      if (!link.isUndelayed() || link.target == id)
        continue;
      const Chain& next = chains_[link.target];
      chain.cycle = chain.cycle ? chain.cycle : next.cycle;
      for (const bool inAction : {false, true}) {
        const bool sharesLevel = inAction && !isAction(link.target);
        const uint64_t levels = link.kind == Link::Kind::Call
                                    ? next.deepest[inAction].levels
                                    : !sharesLevel + next.deepest[isAction(link.target)].levels;
        if (levels > chain.deepest[inAction].levels)
          chain.deepest[inAction] = {levels, &link};
      }
    }
    chains_[id] = chain;
  }

  const Program& program_;
  const Summaries& summaries_;
  IdVector<RuleId, Chain> chains_;
};

void check(Findings& findings) {
  const Program& program = findings.program;
  const Chains chains(findings);
  const uint64_t limit = program.settings.limits.actionDepth;
  const auto judge = [&](RuleId id) {
    const Rule& rule = program.rule(id);
    if (const Link* cycle = chains.cycleOf(id)) {
      findings
          .warn(rule.range, rule.name, formatted("`{}` starts a chain that goes round for ever", rule.name))
          .notes = {{formatted("this fires `{}` at once, which always leads back here",
                               program.rule(cycle->target).name),
                     cycle->node->range},
                    {"put a condition on the cycle, or a delay such as `days = 1`"}};
    } else if (program.policy.enforcesLimits && chains.levelsOf(id) > limit) {
      Diagnostic& warning =
          findings.warn(rule.range, rule.name,
                        formatted("`{}` starts a chain of {} levels, and the `action_depth` limit is {}",
                                  rule.name, chains.levelsOf(id), limit));
      warning.notes = chains.deepestChain(id);
      warning.notes.push_back(
          {"call a named effect in place of a fire, or break the chain with a delay such as `days = 1`"});
    }
  };
  for (const EntryPoint& entry : findings.model.rules.entryPoints())
    judge(entry.rule);
  // A timer starts an evaluation too.
  for (const RuleId id : findings.model.rules.timerTargets())
    judge(id);
}

} // namespace

const Warning warning::kActionDepth{
    {"action-depth", Severity::Warning,
     "A chain of events and actions is deeper than the limit, or never ends.",
     R"(What an event or action fires at once runs one level deeper, except that an event shares the level of an
action that fires it. The evaluation stops at `limits = { action_depth = ... }`. The warning is for a chain that
is longer than that, and for a cycle with no trigger, `if`, chance or cooldown on it. In a mod for an existing
game only cycles are reported.

```text
feast = { every = 365  actions = { toast } }
toast = { actions = { feast } }
```

Named effects add no level, and a fire with `days = 1` starts a new chain.)"},
    check};

} // namespace bsm
