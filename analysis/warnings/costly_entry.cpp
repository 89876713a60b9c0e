#include "analysis/warnings/evidence.h"

namespace bsm {
namespace {

using namespace cost;

constexpr size_t kMostCallsShown = 3;
constexpr size_t kDeepestCallShown = 4;
/// The threshold is for members, and a member that is visited runs about this many statements.
constexpr double kStatementsForMember = 5;

/// Of one run of a step.
struct Work {
  double members = 0;
  double likely = 0;
  double statements = 0;

  Work times(const Times& times) const {
    const double odds = times.expected * times.odds;
    return {product(members, times.expected), product(likely, odds), product(statements, odds)};
  }
  void add(const Work& more) {
    members += more.members;
    likely += more.likely;
    statements += more.statements;
  }
  void remove(const Work& part) {
    members = std::max(members - part.members, 0.0);
    likely = std::max(likely - part.likely, 0.0);
    statements = std::max(statements - part.statements, 0.0);
  }
  double weight() const {
    // Where most of the members are in doubt, only the likely ones count.
    const double sure = likely < members / 4 ? likely : Findings::weightOf(members, likely);
    return std::max(sure, statements / kStatementsForMember);
  }
};

/// The work that is the project's own, and that no other warning is about.
class OtherWork {
public:
  explicit OtherWork(const Findings& findings)
      : findings_(findings), graph_(findings.graph), work_(graph_.steps.size()) {
    for (const VisitId id : findings.visits.ids())
      if (findings.stepOf(id).kind == Step::Kind::Scan && findings.visits[id].entry->hasPeriod() &&
          findings.weightOf(id) > findings.thresholds.membersPerDay)
        largeScans_.insert(findings.stepOf(id).node);
    for (const uint32_t index : graph_.order.targetsFirst())
      addUp(OutlineId(index));
  }

  const Work& of(OutlineId id) const { return work_[graph_.outlines[id].first]; }

  struct Call {
    const Step* step;
    Work work;
  };
  /// The rule's calls and fires, costliest first, for `runs` of it.
  std::vector<Call> callsOf(OutlineId outline, const Times& runs) const {
    std::vector<Call> calls;
    for (const StepId id : graph_.stepsOf(outline)) {
      if (!graph_.steps[id].runsAtOnce())
        continue;
      Work work = work_[id].times(runs);
      for (StepId at = id; at; at = graph_.steps[at].parent)
        work = work_[at].weight() > 0 ? work.times(graph_.steps[at].times) : Work();
      if (work.weight() > 0)
        calls.push_back({&graph_.steps[id], work});
    }
    std::ranges::stable_sort(calls, std::greater(), [](const Call& call) { return call.work.weight(); });
    return calls;
  }

  std::vector<Call> callsInside(const Call& call) const {
    const Work& once = of(call.step->target);
    const double likelyRuns = once.statements > 0 ? call.work.statements / once.statements : 0;
    const double runs = once.members > 0 ? call.work.members / once.members : likelyRuns;
    return callsOf(call.step->target, {.expected = runs, .odds = runs > 0 ? likelyRuns / runs : 1});
  }

private:
  void addUp(OutlineId outline) {
    const bool isOwn = findings_.sources[graph_.ruleOf(outline).range.file].reported;
    for (const StepId id : graph_.stepsOf(outline) | std::views::reverse) {
      const Step& step = graph_.steps[id];
      Work& work = work_[id];
      if (step.runsAtOnce())
        work = of(step.target);
      const double size = step.kind == Step::Kind::Scan && step.reported ? step.size : 0;
      work.add({size, size, isOwn ? step.statements : 0});
      // Of several arms, only one runs.
      work.members = std::min(work.members, graph_.costs[id].expected);
      if (isExplained(step, outline))
        work = {};
      if (step.parent)
        work_[step.parent].add(work.times(step.times));
    }
  }

  bool isExplained(const Step& step, OutlineId outline) const {
    if (step.kind == Step::Kind::Scan)
      return findings_.isClaimed(*step.node) || largeScans_.contains(step.node);
    return step.kind == Step::Kind::Trigger && findings_.isTriggerClaimed(graph_.outlines[outline].rule);
  }

  const Findings& findings_;
  const CostGraph& graph_;
  IdVector<StepId, Work> work_;
  llvm::DenseSet<const Node*> largeScans_;
};

std::string describe(const Work& work) {
  std::string statements = counted(work.statements, "statement");
  if (work.members == 0)
    return statements;
  return formatted("{}{} and {}", work.likely < work.members / 2 ? "up to " : "",
                   counted(work.members, "member"), statements);
}

/// Of an action with several definitions, the one that holds its costliest call.
SourceRange placeOf(const Rule& rule, std::span<const OtherWork::Call> calls) {
  for (const SourceRange name : calls.empty() ? std::span<const SourceRange>() : rule.entry->names)
    if (name.file == calls.front().step->node->range.file)
      return name;
  return rule.range;
}

/// `outline` is the entry point's, or that of a rule which it fires.
void report(Findings& findings, const OtherWork& other, const EntryPoint& entry, OutlineId outline,
            const Work& daily, std::vector<OtherWork::Call> calls) {
  const Rule& rule = findings.graph.ruleOf(outline);
  const bool isBlock = rule.kind == RuleKind::Polled;
  Diagnostic& warning = findings.warn(isBlock ? rule.entry->triggerKey : placeOf(rule, calls), rule.name,
                                      formatted("{}`{}` takes {} a day, though no one scan in it is large",
                                                isBlock ? "this block of " : "", rule.name, describe(daily)),
                                      std::max(daily.likely, daily.statements / kStatementsForMember));
  warning.notes = {noteOf(findings.program, entry)};
  double mostMembers = daily.members;
  for (size_t depth = 0; depth < kDeepestCallShown && !calls.empty(); ++depth) {
    // Only a whole is weighed down for the tests that its parts stand behind.
    for (OtherWork::Call& call : calls)
      call.work.members = std::min(call.work.members, mostMembers);
    mostMembers = calls.front().work.members;
    for (const OtherWork::Call& call : llvm::ArrayRef(calls).take_front(kMostCallsShown))
      if (call.work.weight() >= daily.weight() / 20)
        warning.notes.push_back(
            {formatted("`{}` takes {} of those", findings.graph.ruleOf(call.step->target).name,
                       describe(call.work)),
             call.step->node->range});
    // A call that is most of the work says little, so look inside it.
    if (calls.front().work.weight() < daily.weight() / 2)
      break;
    calls = other.callsInside(calls.front());
  }
  warning.notes.push_back(
      {"run it less often or for fewer rows, or keep what it works out until that changes"});
}

void checkEntry(Findings& findings, const OtherWork& other, const EntryPoint& entry, OutlineId outline) {
  const auto isCostly = [&](const Work& work) { return work.weight() > findings.thresholds.membersPerDay; };
  const Times runs{.expected = entry.rows / entry.period};
  Work daily = other.of(outline).times(runs);
  if (!isCostly(daily))
    return;
  std::vector<OtherWork::Call> calls = other.callsOf(outline, runs);
  const auto isFire = [](const OtherWork::Call& call) { return call.step->kind == Step::Kind::Fire; };
  // A pulse that fires many rules is shared by them, and each that is costly by itself answers for its own
  // work.
  if (findings.program.rule(entry.rule).kind == RuleKind::Action && llvm::count_if(calls, isFire) > 1) {
    std::erase_if(calls, [&](const OtherWork::Call& call) {
      if (!isFire(call) || !isCostly(call.work) ||
          !findings.sources[findings.graph.ruleOf(call.step->target).range.file].reported)
        return false;
      report(findings, other, entry, call.step->target, call.work, other.callsInside(call));
      daily.remove(call.work);
      return true;
    });
  }
  if (isCostly(daily))
    report(findings, other, entry, outline, daily, std::move(calls));
}

void check(Findings& findings) {
  const OtherWork other(findings);
  for (const auto& [entry, outline] :
       llvm::zip_equal(findings.model.rules.entryPoints(), findings.graph.roots))
    if (entry.hasPeriod() && findings.program.rule(entry.rule).kind != RuleKind::System)
      checkEntry(findings, other, entry, outline);
}

} // namespace

const Warning warning::kCostlyEntry{
    {"costly-entry", Severity::Warning, "An entry point's work adds up, though no one scan in it is large.",
     R"(Many small scans, or many statements and no scan at all, in something that runs often and for many rows. It is
reported above 10,000 members or 50,000 statements a day; `members_per_day` in `lint.bsm` changes both. Work that
another warning is about does not count, nor does a system's, nor what a base game's own scripts do.

```text
on_monthly_pulse_character = { on_actions = { reload_cabinet } }
reload_cabinet = { effect = { owner = { update_every_ministry = yes } } }
```

Each of 4,000 characters does its country's work. The notes name the costliest calls, and where
an action fires several rules, each that is costly by itself gets the warning. Run those from a slower
pulse or one with fewer rows, only for the player, or only when what they read has changed.)"},
    check};

} // namespace bsm
