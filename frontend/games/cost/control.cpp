#include "frontend/games/cost/pruner.h"
#include "frontend/games/cost/words.h"

#include <cmath>

namespace bsm::games {

/// Takes an `if`, and the arms that follow it, from the front of `statements`.
node::Branch Pruner::branch(llvm::ArrayRef<const Statement*>& statements, Role role) {
  llvm::SmallVector<node::Branch::Arm, 4> arms;
  const Arm first = armOf(*statements.front());
  Arm last = Arm::None;
  do {
    last = armOf(*statements.front());
    addArms(*statements.consume_front(), role, arms);
  } while (last != Arm::Else && !statements.empty() &&
           llvm::is_contained({Arm::ElseIf, Arm::Else}, armOf(*statements.front())));
  // An `else` that follows no `if` is one more thing that may not happen.
  if (first != Arm::If && arms[0].limit.empty())
    arms[0].limit = {store(arms[0].key, node::Unknown{}), 1};
  return {copy<node::Branch::Arm>(arms)};
}

/// The statement's own arm, and those that stand inside it in a game that lets them.
void Pruner::addArms(const Statement& statement, Role role, llvm::SmallVectorImpl<node::Branch::Arm>& arms) {
  Statements rest = statementsOf(statement);
  const Statement* limit = take(rest, "limit");
  Statements inner;
  Arm before = Arm::None;
  if (profile_.dialect.elseInsideIf)
    llvm::erase_if(rest, [&](const Statement* next) {
      const Arm arm = armOf(*next);
      const bool orphan =
          (arm == Arm::ElseIf || arm == Arm::Else) && before != Arm::If && before != Arm::ElseIf;
      if (orphan)
        inner.push_back(next);
      else
        before = arm;
      return orphan;
    });
  const bool tests = wordOf(statement)->startsStatement(Role::Condition);
  arms.push_back(
      {statement.keyRange(), block(limit, Role::Condition), body(rest, tests ? Role::Condition : role)});
  for (const Statement* next : inner)
    addArms(*next, role, arms);
}

node::Any Pruner::cases(const Statement& statement, Role role) {
  Statements rest = statementsOf(statement);
  const Statement* asked = take(rest, Part::Trigger);
  const auto numberOf = [](const Statement& entry, llvm::StringRef text) {
    return entry.node->op == Operator::Equal ? Fixed::parse(text) : std::nullopt;
  };
  // An argument can choose the case, and the others are then no part of this rule.
  const std::optional<Fixed> chosen = asked ? numberOf(*asked, asked->value) : std::nullopt;
  llvm::SmallVector<node::Branch::Arm> arms;
  for (const Statement* next : rest) {
    const std::optional<Fixed> label = numberOf(*next, next->key);
    if (!next->isBlock() || (chosen && label && label != chosen))
      continue;
    // Among numbers, a case that is a word is for all the rest.
    const bool certain = chosen && (label || (!next->keyUnresolved && !isNumeric(next->key)));
    const SourceRange key = next->keyRange();
    arms.push_back({key, certain ? Body() : Body{store(key, node::Unknown{}), 1}, block(next, role)});
    if (certain)
      break;
  }
  return arms.empty() ? node::Any(node::Unknown{}) : node::Branch{copy<node::Branch::Arm>(arms)};
}

node::Chance Pruner::chance(const Statement& statement) {
  Statements rest = statementsOf(statement);
  const Statement* percent = take(rest, "chance");
  return {percent ? value(percent) : store(statement.keyRange(), node::Unknown{}), body(rest, Role::Effect)};
}

node::RandomList Pruner::randomList(const Statement& statement) {
  llvm::SmallVector<node::RandomList::Outcome> outcomes;
  for (const Statement* outcome : statementsOf(statement))
    if (outcome->isBlock())
      outcomes.push_back({store(outcome->keyRange(), word(*outcome, Side::Key)), triggered(*outcome)});
  return {copy<node::RandomList::Outcome>(outcomes)};
}

node::While Pruner::loop(const Statement& statement) {
  Statements rest = statementsOf(statement);
  node::While::Parts parts;
  parts.count = value(take(rest, "count"));
  parts.max = value(take(rest, "max"));
  parts.limit = block(take(rest, "limit"), Role::Condition);
  parts.body = loopBody(statement, rest, Role::Effect);
  return {make(parts)};
}

/// `word = { start = 0  end = 10  add = 2 ... }`.
node::While Pruner::countedLoop(const Statement& statement) {
  Statements rest = statementsOf(statement);
  const auto amount = [&](Part part, Fixed otherwise) {
    const Statement* key = take(rest, part);
    return key ? Fixed::parse(key->value) : otherwise;
  };
  const std::optional<Fixed> start = amount(Part::LoopStart, {});
  const std::optional<Fixed> end = amount(Part::LoopEnd, {});
  const std::optional<Fixed> step = amount(Part::LoopStep, Fixed::whole(1));
  constexpr double kMostRounds = 1e9;
  node::While::Parts parts;
  parts.count = start && end && step && step->raw != 0
                    ? number(statement.keyRange(),
                             std::clamp(std::ceil((end->toDouble() - start->toDouble()) / step->toDouble()),
                                        0.0, kMostRounds))
                    : store(statement.keyRange(), node::Unknown{});
  parts.body = loopBody(statement, rest, Role::Effect);
  return {make(parts)};
}

Body Pruner::triggered(const Statement& holder) {
  Statements rest = statementsOf(holder);
  const Statement* test = take(rest, Part::Trigger);
  if (!test || !test->isBlock())
    return body(rest, Role::Effect);
  const node::Branch::Arm arm{test->keyRange(), block(test, Role::Condition), body(rest, Role::Effect)};
  return store(Node{holder.keyRange(), holder.node->valueEnd, node::Branch{{make(arm), 1}}});
}

} // namespace bsm::games
