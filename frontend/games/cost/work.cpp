#include "frontend/games/cost/work.h"

#include "frontend/games/cost/policy.h"

namespace bsm::games {
namespace {

constexpr double kPasses = kCostPolicy.odds.test;
/// Calls can multiply statements past any float.
constexpr double kMostStatements = 1e12;

/// Each test is reached only if the one before it let the block go on.
double oddsOfPassing(Body tests) {
  return tests.empty() ? 1 : tests.size() == 1 ? kPasses : kPasses * kPasses;
}

double inValue(Value value) {
  const auto* formula = value ? value->as<node::InlineFormula>() : nullptr;
  const auto* unknown = value ? value->as<node::Unknown>() : nullptr;
  return formula ? likelyStatements(formula->body, Role::Formula) : unknown ? unknown->statements - 1 : 0;
}

double inside(const Node& statement, Role role) {
  if (const auto* logic = statement.as<node::Logic>())
    return likelyStatements(logic->body, Role::Condition);
  if (const auto* block = statement.as<node::InScope>())
    return likelyStatements(block->body, role);
  if (const auto* step = statement.as<node::Step>())
    return inValue(step->operand);
  if (const auto* test = statement.as<node::Compare>())
    return inValue(test->left) + inValue(test->right);
  if (const auto* chance = statement.as<node::Chance>())
    return kPasses * likelyStatements(chance->body, role);
  double sum = 0;
  if (const auto* list = statement.as<node::RandomList>())
    for (const node::RandomList::Outcome& outcome : list->outcomes)
      sum += likelyStatements(outcome.body, role) / static_cast<double>(list->outcomes.size());
  if (const auto* branch = statement.as<node::Branch>()) {
    double reached = 1;
    for (const node::Branch::Arm& arm : branch->arms) {
      const double taken = oddsOfPassing(arm.limit);
      sum +=
          reached * (likelyStatements(arm.limit, Role::Condition) + taken * likelyStatements(arm.body, role));
      reached *= 1 - taken;
    }
  }
  return sum;
}

} // namespace

double likelyStatements(Body body, Role role) {
  double sum = 0;
  double reached = 1;
  for (const Node& statement : body) {
    sum += reached * likelyStatements(statement, role);
    reached *= role == Role::Condition ? kPasses : 1;
  }
  return std::min(sum, kMostStatements);
}

double likelyStatements(const Node& statement, Role role) {
  const auto* unknown = statement.as<node::Unknown>();
  return unknown ? unknown->statements + likelyStatements(unknown->inside, role)
                 : 1 + inside(statement, role);
}

} // namespace bsm::games
