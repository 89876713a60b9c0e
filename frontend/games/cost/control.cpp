#include "frontend/games/cost/pruner.h"
#include "frontend/games/cost/words.h"

namespace bsm::games {
namespace {

using Mode = node::Scan::Mode;

Mode scanModeOf(Prefix prefix) {
  if (prefix == Prefix::Every)
    return Mode::Every;
  if (prefix == Prefix::Ordered)
    return Mode::Ordered;
  return prefix == Prefix::Random ? Mode::Random : Mode::Any;
}

} // namespace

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
      outcomes.push_back(
          {store(outcome->keyRange(), word(*outcome, Side::Key)), block(outcome, Role::Effect)});
  return {copy<node::RandomList::Outcome>(outcomes)};
}

node::While Pruner::loop(const Statement& statement) {
  Statements rest = statementsOf(statement);
  node::While::Parts parts;
  parts.count = value(take(rest, "count"));
  parts.max = value(take(rest, "max"));
  parts.limit = block(take(rest, "limit"), Role::Condition);
  parts.body = body(rest, Role::Effect);
  return {make(parts)};
}

node::Scan Pruner::scan(const Statement& statement, Vocabulary::Prefixed iterator, Role role) {
  node::Scan scan{.mode = scanModeOf(iterator.prefix),
                  .collection = world_.collection(iterator.name, world_.tableOf(*statement.scope))};
  node::Scan::Parts parts;
  Statements rest = statementsOf(statement);
  if (scan.mode == Mode::Any) {
    role = Role::Condition;
    const Statement* count = take(rest, "count");
    const Statement* percent = take(rest, "percent");
    if (iterator.prefix == Prefix::All || (count && count->value.equals_insensitive("all"))) {
      scan.test = node::Scan::Test::All;
    } else if (count || percent) {
      scan.test = count ? node::Scan::Test::Count : node::Scan::Test::Percent;
      parts.quota = value(count ? count : percent);
    }
  } else {
    role = role == Role::Formula ? role : Role::Effect;
    // In a value, `max` is a step.
    if (scan.mode == Mode::Ordered || (scan.mode == Mode::Every && role == Role::Effect))
      parts.max = value(take(rest, "max"));
    if (const Statement* limit = take(rest, "limit")) {
      parts.limitEntry = limit->wholeRange();
      parts.limit = block(limit, Role::Condition);
    }
    if (scan.mode != Mode::Every)
      parts.rank = value(take(rest, scan.mode == Mode::Ordered ? "order_by" : "weight"));
  }
  parts.body = body(rest, role);
  scan.parts = make(parts);
  return scan;
}

} // namespace bsm::games
