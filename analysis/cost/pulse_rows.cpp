#include "analysis/cost/pulse_rows.h"

namespace bsm::cost {
namespace {

class Spreader {
public:
  explicit Spreader(const RuleGraph& rules)
      : rules_(rules), summaries_(rules.summaries), program_(summaries_.program()),
        rows_(program_.rules.size()) {}

  IdVector<RuleId, double> run(const Components& cycles) && {
    IdVector<RuleId, char> leadsToPulse(rows_.size());
    for (const uint32_t index : cycles.targetsFirst())
      for (const Link& link : summaries_[RuleId(index)].links)
        leadsToPulse[RuleId(index)] |= leadsToPulse[link.target] || rules_.isSelfArming(link.target);
    for (const EntryPoint& entry : rules_.entryPoints())
      if (entry.cadence != EntryPoint::Cadence::SelfArming && entry.cadence != EntryPoint::Cadence::Unknown)
        rows_[entry.rule] = entry.rows;
    for (const uint32_t index : llvm::reverse(cycles.targetsFirst()))
      if (leadsToPulse[RuleId(index)])
        spreadFrom(RuleId(index));
    return std::move(rows_);
  }

private:
  void spreadFrom(RuleId id) {
    from_ = id;
    const Rule& rule = program_.rule(id);
    double rows = std::max(rows_[id], 1.0);
    if (rule.entry) {
      rows = passing(rule.entry->trigger, passing(rule.entry->allowed, rows));
      for (const Option& option : rule.entry->options)
        spread(option.effect, program_.policy.optionsWait ? 1 : rows);
    }
    spread(rule.body, rows);
  }

  /// A guard that seldom passes is taken to single one row out.
  double passing(Body conditions, double rows) const {
    constexpr double kSeldom = 0.25;
    const Guard guard = guardOf(summaries_, conditions, true);
    return guard.odds * guard.share < kSeldom ? 1 : std::min({rows, guard.rows, guard.matches});
  }

  void spread(Body body, double rows) {
    for (const Node& statement : body)
      spread(statement, rows);
  }

  void spread(const Node& node, double rows) {
    const auto* fire = node.as<node::Fire>();
    if (const RuleId target = fire ? fire->rule : calleeOf(node); target && target != from_) {
      rows_[target] = std::max(rows_[target], fire && fire->share < 1 ? 1 : rows);
    } else if (const auto* branch = node.as<node::Branch>()) {
      for (const node::Branch::Arm& arm : branch->arms)
        spread(arm.body, passing(arm.limit, rows));
    } else if (const auto* scan = node.as<node::Scan>(); scan && scan->mode == node::Scan::Mode::Every) {
      const Collection& collection = program_.schema.collections[scan->collection];
      const double owners = collection.kind == Collection::Kind::Table ? 1 : rows;
      spread(scan->parts->body,
             passing(scan->parts->limit, product(owners, averageSize(program_.schema, collection))));
    } else {
      const Path* path = pathOf(node);
      const bool sameRows = path && path->origin != Path::Origin::Row;
      forEachChild(node, [&](const Node& child) { spread(child, sameRows ? rows : 1); });
    }
  }

  const RuleGraph& rules_;
  const Summaries& summaries_;
  const Program& program_;
  IdVector<RuleId, double> rows_;
  RuleId from_;
};

} // namespace

IdVector<RuleId, double> startedRows(const RuleGraph& rules, const Components& cycles) {
  return Spreader(rules).run(cycles);
}

} // namespace bsm::cost
