#include "analysis/edits.h"
#include "analysis/warnings/evidence.h"

#include <llvm/ADT/SmallVectorExtras.h>

namespace bsm {
namespace {

using namespace cost;

bool readsSavedName(const Node& test) {
  bool found = false;
  forEachNode(test, [&](const Node& node) {
    const Path* path = pathOf(node);
    found |= (path && path->origin == Path::Origin::Saved) || node.as<node::ReadSaved>();
  });
  return found;
}

/// Looks through one polled block, or one named condition that a polled block calls.
class Search {
public:
  Search(Findings& findings, VisitId visit, const Rule& rule)
      : findings_(findings), visit_(visit), rule_(rule) {}

  /// Alternatives are left in their order: a cheap one spares the scan only in the rare case that it holds.
  void conditions(Body body, bool allMustHold = true) {
    const auto traits =
        llvm::map_to_vector(body, [&](const Node& test) { return findings_.summaries.allTraits(test); });
    if (allMustHold)
      order(body, traits);
    for (const auto& [test, held] : llvm::zip_equal(body, traits))
      if (held.scans)
        inside(test);
  }

private:
  void inside(const Node& test) {
    if (const auto* logic = test.as<node::Logic>())
      conditions(logic->body, !logic->any);
    if (const auto* block = test.as<node::InScope>())
      conditions(block->body);
    if (const auto* scan = test.as<node::Scan>())
      conditions(scan->parts->body);
    if (const auto* branch = test.as<node::Branch>()) {
      for (const node::Branch::Arm& arm : branch->arms) {
        conditions(arm.limit);
        conditions(arm.body);
      }
    }
  }

  void order(Body body, std::span<const Traits> traits) {
    const size_t first =
        std::ranges::find_if(traits, [](const Traits& held) { return held.scans; }) - traits.begin();
    std::vector<SourceRange> cheap;
    std::vector<SourceRange> movable;
    // Of the statements that a test would have to be moved past.
    Traits passed;
    for (size_t i = first; i < body.size(); ++i) {
      const Traits& held = traits[i];
      const bool isCheap = !held.scans && !held.hiddenScans && !held.savesNames &&
                           maySpare(body[i], body[first]) && !(passed.savesNames && readsSavedName(body[i]));
      if (isCheap)
        cheap.push_back(body[i].whole());
      const bool isSafe =
          (isHarmless(held) && isHarmless(passed)) || (isPure(body[i]) && isUnseen(body[first], body[i]));
      if (isCheap && isSafe && !mayUseLaterConstant(body[first], body[i]))
        movable.push_back(body[i].whole());
      else
        passed.add(held);
    }
    if (!cheap.empty())
      report(body[first], movable.empty() ? cheap.front() : movable.front(), movable);
  }

  /// A test that nearly all pass would spare next to nothing. One whose odds are a mere guess may be such a
  /// test, so it is named only for a large scan.
  bool maySpare(const Node& test, const Node& scan) const {
    constexpr double kLargeShare = 0.2;
    const auto isLarge = [&] { return membersIn(scan) >= kLargeShare * findings_.thresholds.membersPerDay; };
    if (test.as<node::Always>())
      return false;
    const Guard guard = guardOf(findings_.summaries, test, true);
    const double guess = findings_.program.policy.odds.test;
    if (guess == 1)
      return true;
    // Saved rows were mostly chosen to fit, so they pass what few rows would.
    if (readsSavedName(test))
      return guard.odds <= guess && isLarge();
    if (guard.narrows() || guard.gate < 1)
      return true;
    if (const auto* logic = test.as<node::Logic>(); logic && logic->negated)
      return false;
    const bool needsFlag =
        llvm::any_of(guard.flags, [](const FlagState& state) { return state.key % 2 == 1; });
    return needsFlag || (guard.odds <= guess && isLarge());
  }

  /// Whether it makes no difference, but in time, if such tests run or not.
  bool isHarmless(const Traits& traits) const {
    return !traits.mayFault && !traits.unknown && !traits.savesNames && !rule_.hasParameters;
  }

  /// A test of a flag or of the row itself, whose answer no other test can change.
  bool isPure(const Node& test) const {
    const auto* named = test.as<node::NamesRows>();
    const auto* flag = test.as<node::Flag>();
    return (flag || (named && named->share == 1)) &&
           findings_.sources.text(test.whole()).find_first_of("$@:.") == std::string_view::npos;
  }

  /// No tooltip lists the tests of an event or an action, so their order shows nowhere.
  bool isUnseen(const Node& scan, const Node& test) const {
    return (rule_.kind == RuleKind::Event || rule_.kind == RuleKind::Action) &&
           scan.range.file == rule_.range.file && test.range.file == rule_.range.file;
  }

  /// The members a day that one of the rule's statements is likely to visit.
  double membersIn(const Node& statement) const {
    const CostGraph& graph = findings_.graph;
    const Visit& visit = findings_.visits[visit_];
    const OutlineId called = findings_.stepOf(visit_).target;
    const auto within = [&](this const auto& self, StepId parent) -> double {
      double sum = 0;
      for (const StepId id : graph.childrenOf(parent)) {
        const Step& step = graph.steps[id];
        const bool isInside = step.node && statement.whole().contains(step.node->range);
        if (isInside || !step.node || step.node->whole().contains(statement.range))
          sum += product(step.times.expected * step.times.odds, isInside ? graph.costs[id].likely : self(id));
      }
      return sum;
    };
    return visit.daily(product(visit.likelyRuns, within(called ? graph.outlines[called].first : visit.step)));
  }

  bool mayUseLaterConstant(const Node& scan, const Node& test) const {
    const auto hasConstant = [&](SourceRange range) {
      return llvm::StringRef(findings_.sources.text(range)).contains('@');
    };
    return hasConstant(test.whole()) && hasConstant({scan.range.file, scan.end, test.range.begin});
  }

  /// The first iterator in a statement that holds one, or in what it calls, with the rule that it is in.
  std::pair<const Node*, const Rule*> firstScan(const Node& statement, const Rule& rule) const {
    if (statement.as<node::Scan>())
      return {&statement, &rule};
    std::pair<const Node*, const Rule*> found;
    const Rule* holder = &rule;
    const auto search = [&](const Node& child) {
      if (!found.first && findings_.summaries.allTraits(child).scans)
        found = firstScan(child, *holder);
    };
    forEachChild(statement, search);
    if (const RuleId callee = calleeOf(statement)) {
      holder = &findings_.program.rule(callee);
      forEachChild(*holder, search);
    }
    return found;
  }

  void report(const Node& statement, SourceRange test, std::span<const SourceRange> movable) {
    const double members = membersIn(statement);
    if (!findings_.isWorthAnEdit(members))
      return;
    const auto [scan, holder] = firstScan(statement, rule_);
    Diagnostic& warning = findings_.warn(scan->range, holder->name,
                                         formatted("`{}` runs before a cheap test that could spare it",
                                                   iteratorName(findings_.program, findings_.sources, *scan)),
                                         Findings::afterTheRest(members));
    warning.notes = pathTo(findings_, visit_);
    if (scan != &statement)
      warning.notes.push_back({"this holds the scan", statement.range});
    warning.notes.push_back({"test this first", test});
    if (!movable.empty())
      warning.fix = moveBefore(findings_.sources, statement.whole(), movable);
  }

  Findings& findings_;
  VisitId visit_;
  const Rule& rule_;
};

void check(Findings& findings) {
  const auto polledRule = [&](VisitId id) -> const Rule& {
    return findings.stepOf(id).target ? findings.graph.ruleOf(findings.stepOf(id).target)
                                      : findings.ruleOf(id);
  };
  DearestVisits<const Rule*> polled;
  for (const VisitId id : findings.visits.ids()) {
    const Visit& visit = findings.visits[id];
    const bool isCondition =
        findings.stepOf(id).kind == Step::Kind::Trigger ||
        (visit.inTrigger && polledRule(id).kind == RuleKind::Condition && findings.stepOf(id).target);
    if (isCondition && visit.entry->hasPeriod() && findings.isWorthAnEdit(findings.rankOf(id)))
      polled.offer(&polledRule(id), id, findings.rankOf(id));
  }
  for (const VisitId id : polled.visits()) {
    const Rule& rule = polledRule(id);
    Search(findings, id, rule).conditions(rule.entry ? rule.entry->trigger : rule.body);
  }
}

} // namespace

const Warning warning::kCheapTestFirst{
    {"cheap-test-first", Severity::Warning,
     "In a polled condition, a scan stands before a cheap test that could spare it.",
     R"(Conditions run in order and stop at the first that decides, so a test that comes first spares all that follow.

```text
trigger = {
    any_owned_province = { grain < 1 }
    gold > 1000
}
```

The alternatives of an `OR` are left alone, and these warnings come after all others.

`--fix` moves the tests that hold no scan, with their comments, ahead of the first scan. It leaves the order
alone where it could matter: when a test computes something that can stop on an error, saves a name or is not
known to bsm, or the rule has parameters.

In a mod for an existing game it is reported from 50 members a day for a test that few rows pass, such as a
tag or a flag; from 2,000 for one that bsm cannot judge; and never for one that most pass, such as a `NOT` or
`exists`. There `--fix` moves tests of flags and tags in the trigger of an event or an on_action, which no
tooltip shows.)"},
    check};

} // namespace bsm
