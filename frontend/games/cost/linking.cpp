#include "frontend/games/cost/cost_rules.h"
#include "frontend/games/cost/work.h"

namespace bsm::games {
namespace {

/// What analysis may rely on; see Program::calleesFirst.
constexpr uint32_t kDeepestCall = 256;

void giveRule(node::Any& what, RuleId rule) {
  if (auto* fire = std::get_if<node::Fire>(&what))
    fire->rule = rule;
  else if (auto* call = std::get_if<node::Call>(&what))
    call->rule = rule;
  else
    std::get<node::CallFormula>(what).rule = rule;
}

} // namespace

/// Links a rule after all that it calls, without recursion, since a chain of calls can be of any length.
void CostRules::linkFrom(RuleId root) {
  struct Frame {
    RuleId id;
    size_t nextSite = 0;
  };
  llvm::SmallVector<Frame> path;
  const auto enter = [&](RuleId id) {
    Instance& instance = (*this)[id];
    const DefinitionId definition = instance.form.definition;
    if (instance.linked != round_ && !(definition && std::exchange(uses_[definition].isLinking, true)))
      path.push_back({id});
  };
  for (enter(root); !path.empty();) {
    const std::vector<Pruned::Site>& sites = (*this)[path.back().id].pruned.sites;
    if (path.back().nextSite == sites.size())
      link(path.pop_back_val().id);
    else if (const Pruned::Site& site = sites[path.back().nextSite++]; !node::is<node::Fire>(site.made))
      enter(site.admitted);
  }
}

/// A call becomes an Unknown if it reaches itself, lies too deep, or leads to nothing that bears on cost.
void CostRules::link(RuleId id) {
  Instance& instance = (*this)[id];
  Rule& rule = program.rules[id];
  instance.bears = instance.pruned.bears;
  instance.works = instance.pruned.works;
  instance.height = 0;
  instance.leftOut = {.namesOuterRow = rule.namesOuterRow};
  rule.calls.clear();
  rule.fires.clear();
  llvm::SmallDenseSet<RuleId, 16> seen;
  bool changed = false;
  for (Pruned::Site& site : instance.pruned.sites) {
    const Instance& target = (*this)[site.admitted];
    const bool fires = node::is<node::Fire>(site.made);
    const bool refused = !fires && (target.linked != round_ || target.height >= kDeepestCall);
    // A value of one step may be a constant, which a chance or a count needs.
    const bool mayBeConstant =
        node::is<node::CallFormula>(site.made) && program.rule(site.admitted).body.size() == 1;
    const bool isKept = fires || target.bears || mayBeConstant;
    const Pruned::Link link = refused  ? Pruned::Link{.refused = true}
                              : isKept ? Pruned::Link{site.admitted}
                                       : target.leftOut;
    instance.works |= !fires && !refused && target.works;
    instance.leftOut.namesOuterRow |= !fires && !refused && target.leftOut.namesOuterRow;
    instance.bears |= fires || refused || target.bears;
    if (link.rule && seen.insert(link.rule).second)
      (fires ? rule.fires : rule.calls).push_back(link.rule);
    if (link.rule && !fires)
      instance.height = std::max(instance.height, target.height + 1);
    if (std::exchange(site.link, link) == link)
      continue;
    changed = true;
    site.node->what = link.rule ? site.made : node::Unknown{{}, refused, link.namesOuterRow, link.statements};
    if (link.rule)
      giveRule(site.node->what, link.rule);
  }
  if (changed)
    rule.stamp = newStamp();
  if (!instance.bears) {
    const Role role = rule.kind == RuleKind::Condition ? Role::Condition : Role::Effect;
    instance.leftOut.statements = static_cast<float>(1 + likelyStatements(rule.body, role));
  }
  instance.linked = round_;
  if (instance.form.definition)
    uses_[instance.form.definition].isLinking = false;
}

void CostRules::listFrom(RuleId id, std::vector<RuleId>& order, std::vector<bool>& listed) const {
  if (listed[id.index])
    return;
  listed[id.index] = true;
  for (const RuleId callee : program.rule(id).calls)
    listFrom(callee, order, listed);
  order.push_back(id);
}

} // namespace bsm::games
