#include "analysis/cost/flag_spread.h"

#include "analysis/cost/summary.h"

namespace bsm::cost {
namespace {

using Rows = Spread::Rows;

class SpreadFinder {
public:
  explicit SpreadFinder(const Summaries& summaries) : summaries_(summaries) {}

  Spread run(const Rule& rule) && {
    Rows rows = Rows::AsTheRule;
    if (rule.entry) {
      rows =
          rule.entry->fireOnce ? Rows::Few : passing(rule.entry->trigger, passing(rule.entry->allowed, rows));
      for (const Option& option : rule.entry->options)
        add(option.effect, passing(option.trigger, rows));
    }
    add(rule.body, rows);
    return std::move(spread_);
  }

private:
  /// A flag among the conditions may itself be on most rows, so it singles none out.
  Rows passing(Body conditions, Rows rows) const {
    if (rows == Rows::Few)
      return rows;
    const Guard guard = guardOf(summaries_, conditions, true);
    return guard.narrows() || (guard.gate < 1 && !guard.gateFlag) ? Rows::Few : rows;
  }

  void add(Body body, Rows rows) {
    for (const Node& statement : body)
      add(statement, rows);
  }

  void add(const Node& node, Rows rows) {
    if (const auto* fire = node.as<node::Fire>()) {
      spread_.rules.emplace_back(fire->rule, fire->share < 1 ? Rows::Few : rows);
    } else if (const auto* call = node.as<node::Call>()) {
      spread_.rules.emplace_back(call->rule, rows);
    } else if (const auto* flag = node.as<node::Flag>()) {
      if (flag->use == node::Flag::Use::Set && !flag->global)
        spread_.flags.emplace_back(flagSetBy(summaries_, node)->key, rows);
    } else if (const auto* branch = node.as<node::Branch>()) {
      for (const node::Branch::Arm& arm : branch->arms)
        add(arm.body, passing(arm.limit, rows));
    } else if (const auto* scan = node.as<node::Scan>()) {
      const bool isWhole =
          summaries_.program().schema.collections[scan->collection].kind == Collection::Kind::Table;
      const Rows members = scan->mode != node::Scan::Mode::Every ? Rows::Few : isWhole ? Rows::Most : rows;
      add(scan->parts->body, passing(scan->parts->limit, members));
    } else {
      const Path* path = pathOf(node);
      const bool isFew = node.as<node::Chance>() || (path && path->origin == Path::Origin::Row);
      forEachChild(node, [&](const Node& child) { add(child, isFew ? Rows::Few : rows); });
    }
  }

  const Summaries& summaries_;
  Spread spread_;
};

/// A decision, a focus or a button is taken by few. An action that the engine runs comes to most rows in
/// time.
bool runsOnMostRows(const Program& program, const Rule& rule) {
  constexpr double kMost = 0.1;
  const Schedule& schedule = rule.entry->schedule;
  const bool isStarted = schedule.every > 0 || (rule.kind == RuleKind::Action && rule.scope);
  return isStarted && rule.scope != kWorld &&
         (!schedule.rows || *schedule.rows >= kMost * rowsToName(program, rule.scope));
}

} // namespace

Spread spreadOf(const Summaries& summaries, const Rule& rule) { return SpreadFinder(summaries).run(rule); }

llvm::DenseSet<uint64_t> findSeldomFlags(const Summaries& summaries) {
  const Program& program = summaries.program();
  IdVector<RuleId, char> isWide(program.rules.size());
  std::vector<RuleId> left;
  const auto widen = [&](RuleId id) {
    if (!std::exchange(isWide[id], true))
      left.push_back(id);
  };
  for (const RuleId id : program.allRules()) {
    if (const Rule& rule = program.rule(id); rule.entry && runsOnMostRows(program, rule))
      widen(id);
    for (const auto& [target, rows] : summaries[id].spread.rules)
      if (rows == Rows::Most)
        widen(target);
  }
  while (!left.empty()) {
    const RuleId id = left.back();
    left.pop_back();
    for (const auto& [target, rows] : summaries[id].spread.rules)
      if (rows == Rows::AsTheRule)
        widen(target);
  }

  llvm::DenseSet<uint64_t> seldom;
  llvm::DenseSet<uint64_t> common;
  for (const RuleId id : program.allRules())
    for (const auto& [key, rows] : summaries[id].spread.flags)
      (rows == Rows::Most || (rows == Rows::AsTheRule && isWide[id]) ? common : seldom).insert(key);
  for (const uint64_t key : common)
    seldom.erase(key);
  return seldom;
}

} // namespace bsm::cost
