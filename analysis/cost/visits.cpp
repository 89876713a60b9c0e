#include "analysis/cost/visits.h"

#include "support/prefetch.h"

#include <llvm/ADT/STLExtras.h>

namespace bsm::cost {
namespace {

using Kind = Step::Kind;

/// A way into a rule.
struct Arrival {
  /// Its `parent` is the call, fire or timer.
  Visit way;
  /// How many different rows these are. A row that is fixed counts as 1, or as the share of periods that
  /// reach it.
  double selves = 1;
  double roots = 1;
  double prevs = 1;
  double fixed = 1;
  /// Arrivals of one kind earn the same warnings, the busiest first.
  uint32_t kind = 0;
};

class VisitFinder {
public:
  explicit VisitFinder(const CostGraph& graph)
      : graph_(graph), program_(graph.rules.summaries.program()), arrivals_(graph.outlines.size()) {}

  IdVector<VisitId, Visit> run() && {
    visits_.reserve(2 * graph_.steps.size());
    for (const auto& [entry, root] : llvm::zip_equal(graph_.rules.entryPoints(), graph_.roots)) {
      if (!graph_.leadsToScan(root))
        continue;
      const double runs = entry.hasPeriod() ? entry.rows : 1;
      const double rows = std::min(runs, rowsOf(program_.schema, graph_.ruleOf(root).scope));
      arrive(root, {{.entry = &entry, .evaluation = root, .runs = runs, .allRuns = runs, .likelyRuns = runs},
                    rows,
                    rows});
    }
    for (llvm::ArrayRef<uint32_t> left = graph_.order.targetsFirst(); !left.empty();) {
      const OutlineId outline(left.consume_back());
      if (constexpr size_t kFetchedAhead = 8; left.size() >= kFetchedAhead)
        fetch(OutlineId(left[left.size() - kFetchedAhead]));
      for (const Arrival& arrival : busiest(std::move(arrivals_[outline])))
        walk(outline, arrival);
    }
    return std::move(visits_);
  }

private:
  struct State {
    /// What the step's children start from.
    Visit way;
    /// How many different members a Scan visits.
    double members = 0;
  };

  /// Outlines are walked callers first, which is not the order that they lie in.
  void fetch(OutlineId outline) const {
    prefetchBytes(&graph_.steps[graph_.outlines[outline].first], 4 * sizeof(Step));
    prefetchBytes(&graph_.ruleOf(outline), sizeof(Rule));
  }

  void arrive(OutlineId outline, Arrival arrival) {
    const Visit& way = arrival.way;
    const EntryPoint& entry = *way.entry;
    const auto limit = static_cast<double>(program_.settings.limits.scan);
    for (const bool trait :
         {entry.hasPeriod(), entry.cadence == EntryPoint::Cadence::Unknown, entry.period <= 1,
          entry.period <= 7, program_.rule(entry.rule).kind == RuleKind::System, way.inTrigger,
          static_cast<bool>(way.nest), graph_.costOf(way.evaluation).estimate > limit,
          comesBack(way.runs, arrival.fixed), comesBack(way.runs, arrival.selves)})
      arrival.kind = arrival.kind << 1 | trait;
    arrivals_[outline].push_back(arrival);
  }

  /// Adds up the arrivals of each kind from each entry point, and keeps the greatest sum of each kind.
  static std::vector<Arrival> busiest(std::vector<Arrival> arrivals) {
    if (arrivals.size() < 2)
      return arrivals;
    std::ranges::stable_sort(
        arrivals, {}, [](const Arrival& a) { return std::tuple(a.kind, a.way.entry, -a.way.likelyRuns); });
    std::vector<Arrival> kept;
    for (auto next = arrivals.begin(); next != arrivals.end();) {
      Arrival sum = *next;
      for (++next; next != arrivals.end() && next->kind == sum.kind && next->way.entry == sum.way.entry;
           ++next) {
        sum.way.allRuns += next->way.allRuns;
        sum.way.likelyRuns += next->way.likelyRuns;
        if (next->way.evaluation == sum.way.evaluation)
          sum.way.runsInEvaluation += next->way.runsInEvaluation;
      }
      if (kept.empty() || kept.back().kind != sum.kind)
        kept.push_back(sum);
      else if (sum.way.daily(sum.way.likelyRuns) > kept.back().way.daily(kept.back().way.likelyRuns))
        kept.back() = sum;
    }
    return kept;
  }

  State& stateOf(StepId id) { return states_[id.index - first_.index]; }

  void walk(OutlineId outline, const Arrival& arrival) {
    first_ = graph_.outlines[outline].first;
    states_.resize(std::max<size_t>(states_.size(), graph_.stepsOf(outline).size()));
    for (const StepId id : graph_.stepsOf(outline)) {
      const Step& step = graph_.steps[id];
      Visit& way = stateOf(id).way = step.parent ? stateOf(step.parent).way : arrival.way;
      way.outline = outline;
      way.step = id;
      way.runs = product(way.runs, step.times.expected);
      way.allRuns = product(way.allRuns, step.times.expected);
      way.likelyRuns = product(way.likelyRuns, step.times.expected * step.times.odds);
      way.runsInEvaluation = product(way.runsInEvaluation, step.times.estimate);
      if (step.kind == Kind::Scan || step.kind == Kind::Trigger) {
        way.owners = distinctRows(id, step.self, arrival);
        stateOf(id).members = product(way.owners, step.size);
        way.inTrigger |= step.kind == Kind::Trigger;
        if (step.kind == Kind::Scan && !way.nest)
          way.nest = VisitId(visits_.size());
      }
      const bool leadsOn = step.target && graph_.leadsToScan(step.target);
      if (step.kind == Kind::Scan || step.kind == Kind::Trigger || step.kind == Kind::Loop || leadsOn)
        way.parent = visits_.add(way);
      if (leadsOn)
        follow(id, arrival);
    }
  }

  void follow(StepId id, const Arrival& from) {
    const Step& step = graph_.steps[id];
    Arrival next{stateOf(id).way, distinctRows(id, step.self, from)};
    const Anchor::Kind root = graph_.ruleOf(next.way.outline).entry ? Anchor::Kind::This : Anchor::Kind::Root;
    next.roots = step.kind == Kind::Call ? distinctRows(id, {root}, from) : next.selves;
    next.prevs = distinctRows(id, step.prev, from);
    next.fixed = distinctRows(id, {Anchor::Kind::Fixed}, from);
    if (step.kind == Kind::Timer) {
      next.way.nest = {};
      next.way.evaluation = step.target;
      next.way.runsInEvaluation = 1;
    }
    arrive(step.target, next);
  }

  /// How many different rows the anchor gives at a step: no more than the runs of any step on the way from
  /// it.
  double distinctRows(StepId at, const Anchor& anchor, const Arrival& arrival) {
    double rows = anchor.mostRows;
    if (anchor.kind == Anchor::Kind::Unknown)
      return std::min(rows, stateOf(at).way.runs);
    if (anchor.kind == Anchor::Kind::Saved && anchor.scan)
      return std::min({rows, stateOf(at).way.runs, stateOf(anchor.scan).way.runs});
    for (; at != anchor.scan; at = graph_.steps[at].parent)
      rows = std::min(rows, stateOf(at).way.runs);
    switch (anchor.kind) {
    case Anchor::Kind::Fixed: return std::min(rows, arrival.fixed);
    case Anchor::Kind::This: return std::min(rows, arrival.selves);
    case Anchor::Kind::Root: return std::min(rows, arrival.roots);
    case Anchor::Kind::Prev: return std::min(rows, arrival.prevs);
    case Anchor::Kind::Member: return std::min(rows, stateOf(anchor.scan).members);
    default: return rows;
    }
  }

  const CostGraph& graph_;
  const Program& program_;
  IdVector<OutlineId, std::vector<Arrival>> arrivals_;
  /// Of the outline that is being walked, which starts at `first_`.
  std::vector<State> states_;
  StepId first_;
  IdVector<VisitId, Visit> visits_;
};

} // namespace

IdVector<VisitId, Visit> findVisits(const CostGraph& graph) { return VisitFinder(graph).run(); }

} // namespace bsm::cost
