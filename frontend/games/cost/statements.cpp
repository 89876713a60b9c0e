#include "frontend/games/cost/pruner.h"
#include "frontend/games/cost/words.h"
#include "frontend/games/cost/work.h"

namespace bsm::games {
namespace {

using Op = node::Step::Op;
using Use = node::Flag::Use;

bool isUnknownLeaf(const Node& statement) {
  const auto* unknown = statement.as<node::Unknown>();
  return unknown && unknown->inside.empty() && !unknown->hidesScans;
}

node::Unknown standingFor(double statements) { return {.statements = static_cast<float>(statements)}; }

/// The denial of something unknown, which most rows pass.
bool isDenial(const Node& statement) {
  const auto* logic = statement.as<node::Logic>();
  return logic && logic->negated && logic->body.size() == 1 && isUnknownLeaf(logic->body[0]);
}

/// Whether a statement bears on what a script costs or on how often it runs, whatever it holds.
bool bearsOnCost(const node::Any& what) {
  if (const auto* test = std::get_if<node::Compare>(&what))
    return test->right->as<node::Row>() ||
           (test->left->as<node::Number>() && test->right->as<node::Number>());
  if (const auto* unknown = std::get_if<node::Unknown>(&what))
    return unknown->hidesScans;
  using namespace node;
  return is<Scan>(what) || is<While>(what) || is<Flag>(what) || is<Always>(what) || is<Save>(what) ||
         is<NamesRows>(what);
}

/// Makes one node stand for the next too.
void absorb(Node& run, const Node& next) {
  std::get<node::Unknown>(run.what).statements += next.as<node::Unknown>()->statements;
  // An inline script's statements are in another file.
  if (next.range.file == run.range.file)
    run.end = std::max(run.end, next.end);
}

/// The `yes` or `no` that a test is asked for; `!=` turns it round.
std::optional<bool> answerOf(const Statement& test) {
  const std::optional<bool> flag = parseFlag(test.value);
  return flag && test.node->op == Operator::NotEqual ? !*flag : flag;
}

constexpr node::NamesRows kRareTest{std::numeric_limits<double>::infinity(), 1, node::NamesRows::Sort::Rare};

/// `var:leader = this` holds for one row, and `var:patron = root` for few.
std::optional<node::Any> testOfRememberedRow(const Statement& test) {
  using enum Step::Is;
  if (test.isBlock() || test.node->op > Operator::Equal || test.keyPath.empty() || test.valuePath.empty())
    return std::nullopt;
  const bool isKey = test.keyPath.back().is == Variable;
  const std::span<const Step> other = isKey ? test.valuePath : test.keyPath;
  if ((!isKey && test.valuePath.back().is != Variable) || other.size() > 1)
    return std::nullopt;
  if (other.front().is == This)
    return node::NamesRows{1};
  if (other.front().is != Root && other.front().is != Prev && other.front().is != Literal)
    return std::nullopt;
  return kRareTest;
}

/// Whether its value shows that few rows pass a test: `focus = focus:trade`, `tier >= tier_empire`.
bool asksForRareValue(const Statement& test, const CostWords& words) {
  using enum CostWords::Part;
  if (test.isBlock() || test.unresolved() ||
      !llvm::is_contained({Operator::Equal, Operator::GreaterEqual, Operator::Greater}, test.node->op))
    return false;
  const size_t colon = test.value.find(':');
  const bool namesOneOfMany =
      colon != llvm::StringRef::npos &&
      (test.value.take_front(colon) == test.key || words.is(test.value.take_front(colon + 1), Rare));
  return namesOneOfMany ? !words.is(test.value, Usual) : words.is(test.value, Rare);
}

/// By the custom of all the games, such a word calls a script, here one of a game that is not loaded.
bool looksLikeUnseenCall(const Statement& statement) {
  return !statement.callee && !statement.term->word &&
         (statement.key.ends_with("_trigger") || statement.key.ends_with("_effect")) && answerOf(statement);
}

/// Whether most rows pass a test that tells nothing else.
bool isUsual(const Statement& test, const CostWords& words) {
  const bool denies = answerOf(test) ? answerOf(test) == false : test.node->op == Operator::NotEqual;
  return denies !=
         (words.is(test.key, CostWords::Part::Usual) || words.is(test.value, CostWords::Part::Usual));
}

} // namespace

Body Pruner::block(const Statement* holder, Role role) {
  return holder ? body(statementsOf(*holder), role) : Body();
}

Body Pruner::body(llvm::ArrayRef<const Statement*> statements, Role role) {
  Nodes nodes;
  append(statements, role, nodes);
  if (nodes.size() > 1 && llvm::all_of(nodes, isUnknownLeaf)) {
    const double all = likelyStatements(Body{nodes.data(), nodes.size()}, role);
    for (const Node& next : llvm::drop_begin(nodes))
      absorb(nodes.front(), next);
    nodes.front().what = standingFor(all);
    nodes.truncate(1);
  }
  return store(nodes);
}

void Pruner::append(llvm::ArrayRef<const Statement*> statements, Role role, Nodes& nodes) {
  while (!statements.empty()) {
    const Statement& first = *statements.front();
    const size_t keptBefore = kept_;
    outerRows_ += namesOuterRow(first) ? 1 : 0;
    const Made made =
        armOf(first) != Arm::None ? branch(statements, role) : statement(*statements.consume_front(), role);
    if (!made)
      continue;
    const Statement& last = **std::prev(statements.data());
    Node next{first.keyRange(), (last.reading == first.reading ? last : first).node->valueEnd, *made};
    if (bearsOnCost(next.what))
      pruned_.bears = true;
    if (bearsOnCost(next.what) || kept_ != keptBefore)
      ++kept_;
    else if (!next.as<node::Step>() && !isDenial(next))
      next.what = standingFor(likelyStatements(next, role));
    // A run of unknown effects says no more than one does, and most of a real mod is such runs.
    if (role != Role::Condition && !nodes.empty() && isUnknownLeaf(next) && isUnknownLeaf(nodes.back()))
      absorb(nodes.back(), next);
    else
      nodes.push_back(next);
  }
}

Pruner::Made Pruner::statement(const Statement& statement, Role role) {
  if (statement.keyUnresolved)
    return unknown(statement, role);
  const CostWords::Parts parts = words_.partsOf(statement.key);
  if (Made known = role == Role::Condition ? test(statement, parts) : std::nullopt)
    return known;
  if (parts.has(Part::TestsInValue) && role == Role::Formula && statement.isBlock())
    return node::Logic{false, false, block(&statement, Role::Condition)};
  if (parts.has(Part::CountedLoop) && statement.isBlock())
    return countedLoop(statement);
  // A label may be spelt as a script value is.
  if (parts.has(Part::Label) && !statement.isBlock())
    return node::Unknown{};
  if (parts.has(Part::FillsList))
    noteFilledList(statement);
  if (const Word* known = wordOf(statement))
    return keyword(statement, *known, role);
  if (const DefinitionId callee = calledBy(statement))
    return call(statement, callee);
  if (const std::optional<Vocabulary::Prefixed> iterator = iteratorOf(statement, parts))
    return scan(statement, *iterator, role);
  if (Made remembered = role == Role::Condition ? testOfRememberedRow(statement) : std::nullopt)
    return remembered;
  return path(statement, role);
}

Pruner::Made Pruner::keyword(const Statement& statement, const Word& word, Role role) {
  const auto logic = [&](bool any, bool negated) {
    return node::Logic{any, negated, block(&statement, Role::Condition)};
  };
  const auto step = [&](Op op) { return node::Step{op, value(&statement)}; };
  switch (word.keyword) {
  case Keyword::And: return logic(false, false);
  case Keyword::Or: return logic(true, false);
  case Keyword::Nand: return logic(false, true);
  case Keyword::Nor:
  case Keyword::Not: return logic(true, true);
  case Keyword::Always:
    if (const std::optional<bool> answer = answerOf(statement))
      return node::Always{*answer};
    break;
  // `exists = var:debt` asks what `has_variable = debt` does.
  case Keyword::Exists:
    if (const std::span<const Step> way = statement.valuePath;
        way.size() == 1 && way[0].is == Step::Is::Variable && !statement.unresolved())
      return node::Flag{.use = Use::Test, .name = way[0].data.copy(rule_->arena)};
    break;
  case Keyword::Value: return step(Op::Set);
  case Keyword::Add: return step(Op::Add);
  case Keyword::Subtract: return step(Op::Subtract);
  case Keyword::Multiply: return step(Op::Multiply);
  case Keyword::Divide: return step(Op::Divide);
  case Keyword::Modulo: return step(Op::Modulo);
  case Keyword::Min: return step(Op::Min);
  case Keyword::Max: return step(Op::Max);
  case Keyword::Random: return chance(statement);
  case Keyword::RandomList: return randomList(statement);
  case Keyword::While: return loop(statement);
  case Keyword::Skip: return std::nullopt;
  case Keyword::Conditions:
    if (statement.isBlock())
      return logic(false, false);
    break;
  case Keyword::Group:
    if (!statement.isBlock())
      break;
    if (role == Role::Condition)
      return logic(false, false);
    return node::Branch{{make(node::Branch::Arm{statement.keyRange(), {}, block(&statement, role)}), 1}};
  case Keyword::Switch: return cases(statement, role);
  // An inline script that is found has been put in already.
  case Keyword::Include: return node::Unknown{.hidesScans = true};
  case Keyword::Fire: return fire(statement);
  case Keyword::Save:
    if (statement.isBlock() || statement.unresolved())
      break;
    return node::Save{{savedName(statement.value), Type::link(world_.tableOf(*statement.scope)),
                       store(statement.keyRange(), node::Row{pathOf({}, *statement.scope)})}};
  case Keyword::TestFlag: return flag(statement, {Use::Test}, role);
  case Keyword::SetFlag: return flag(statement, {Use::Set}, role);
  case Keyword::ClearFlag: return flag(statement, {Use::Clear}, role);
  case Keyword::TestGlobalFlag: return flag(statement, {Use::Test, true}, role);
  case Keyword::SetGlobalFlag: return flag(statement, {Use::Set, true}, role);
  case Keyword::ClearGlobalFlag: return flag(statement, {Use::Clear, true}, role);
  default: break;
  }
  return unknown(statement, role);
}

/// A block's role may be a guess, and a call in the wrong role still costs.
DefinitionId Pruner::calledBy(const Statement& statement) {
  if (statement.callee || statement.role == Holds::Triggers)
    return statement.callee;
  const SoughtName name(statement.key);
  const DefinitionId test = find(name, Content::Condition, statement.tree().file);
  return test || statement.role == Holds::Effects ? test : find(name, Content::Effect, statement.tree().file);
}

node::Any Pruner::call(const Statement& statement, DefinitionId callee) {
  llvm::SmallVector<Entry> given;
  llvm::append_range(given, statement.children());
  const std::optional<bool> answer = statement.isBlock() ? true : answerOf(statement);
  const bool isEffect = mod_.definitions[callee].content == Content::Effect;
  if (isEffect && answer == false)
    return node::Unknown{};
  const RuleId rule = site({callee, world_.tableOf(*statement.scope), Expander::argumentsOf(given)});
  if (!answer)
    return node::Unknown{{store(statement.keyRange(), node::Call{rule}), 1}};
  return node::Call{rule, !*answer};
}

/// Nothing unless the profile tells how many rows pass it, or what sort of test it is.
Pruner::Made Pruner::test(const Statement& statement, CostWords::Parts parts) {
  using Sort = node::NamesRows::Sort;
  const Word* known = wordOf(statement);
  const Word* guard = known && known->keyword == Keyword::Guard ? known : nullptr;
  const bool mayBeBlock = parts.has(Part::Rare) || (guard && guard->share < 1);
  if ((!guard && parts.bits == 0) || (statement.isBlock() && !mayBeBlock))
    return std::nullopt;
  const bool isRelative = !statement.valuePath.empty() && statement.valuePath.front().is != Step::Is::Literal;
  // A saved row is the same for all who ask, as a tag is.
  const bool asksForSameRow =
      parts.has(Part::SameRow) && isRelative && (!guard || statement.valuePath.front().is != Step::Is::Saved);
  if (const Path* other = asksForSameRow ? pathOf(statement.valuePath, *statement.scope) : nullptr)
    return node::Compare{Comparison::Equal, Type::link(other->table),
                         store(statement.keyRange(), node::Row{pathOf({}, *statement.scope)}),
                         store(statement.valueRange(), node::Row{other})};
  const std::optional<bool> asked = parseFlag(statement.value);
  node::NamesRows named{std::numeric_limits<double>::infinity()};
  if (parts.has(Part::Rare) && !words_.is(statement.value, Part::Usual) &&
      statement.node->op == Operator::Equal)
    named.sort = Sort::Rare;
  else if (parts.has(Part::Lasting) && !isRelative)
    named.sort = Sort::Lasting;
  else if (parts.has(Part::Quick) && asked)
    named.sort = Sort::Quick;
  else if (parts.has(Part::Date))
    named.sort = Sort::Date;
  else if (!guard)
    return std::nullopt;
  if (guard) {
    named.rows = guard->rows;
    named.share = guard->share;
  }
  const bool narrowingAnswer = !guard || guard->answer;
  if ((asked.value_or(narrowingAnswer) == narrowingAnswer) != (statement.node->op == Operator::NotEqual))
    return named;
  ++kept_;
  pruned_.bears = true;
  return node::Logic{true, true, {store(statement.keyRange(), named), 1}};
}

bool Pruner::namesOuterRow(const Statement& statement) const {
  const auto startsOutside = [](std::span<const Step> steps) {
    using enum Step::Is;
    return !steps.empty() && llvm::is_contained({Root, Prev, Elsewhere, Saved, Variable}, steps.front().is);
  };
  const Term& key = *statement.term;
  // A name can have a scope written into it: `seen_@ROOT`, `[ROOT.GetName]`.
  return startsOutside(statement.keyPath) || startsOutside(statement.valuePath) || statement.unresolved() ||
         looksLikeUnseenCall(statement) || key.is(Dialect::Trait::OtherScope) ||
         key.is(Dialect::Trait::Template) ||
         (key.word && key.word->keyword != Keyword::This && originOf(key.word->keyword)) ||
         statement.value.find_first_of("@[(") != llvm::StringRef::npos ||
         statement.key.find_first_of("@(") != llvm::StringRef::npos;
}

node::Any Pruner::flag(const Statement& statement, node::Flag flag, Role role) {
  const Statement* name = &statement;
  if (statement.isBlock()) {
    // It may test the flag's age.
    if (role == Role::Condition)
      return unknown(statement, Role::Formula);
    Statements keys = statementsOf(statement);
    name = take(keys, Part::FlagName);
    flag.days = static_cast<uint32_t>(duration(statement).value_or(0));
    const node::Any computed = unknown(statement, Role::Formula);
    if (const Body inside = std::get<node::Unknown>(computed).inside; !inside.empty()) {
      // Its value may have scans of its own.
      Nodes both(inside.begin(), inside.end());
      if (name && !name->unresolved()) {
        flag.name = name->value.copy(rule_->arena);
        both.push_back({statement.keyRange(), statement.node->valueEnd, flag});
        pruned_.bears = true;
      }
      return node::Unknown{store(both)};
    }
  }
  if (!name || name->unresolved())
    return node::Unknown{};
  flag.name = name->value.copy(rule_->arena);
  return flag;
}

/// `word = id`, or a block that names an event or an on_action, and perhaps a delay.
node::Any Pruner::fire(const Statement& statement) {
  Statements keys = statementsOf(statement);
  const Statement* event = statement.isBlock() ? take(keys, Part::EventName) : &statement;
  const Statement* name = event ? event : take(keys, Part::ActionName);
  const std::optional<Node> fired =
      name ? fireNamed(*name, event ? Content::Event : Content::Action, duration(statement).value_or(0))
           : std::nullopt;
  return fired ? fired->what : unknown(statement, Role::Effect);
}

/// What is known inside an unknown statement still counts.
node::Any Pruner::unknown(const Statement& statement, Role role) {
  if (role == Role::Condition && asksForRareValue(statement, words_))
    return kRareTest;
  const size_t keptBefore = kept_;
  const Holds holds = statement.isBlock() ? statement.shape->holds : Holds::Data;
  Body inside;
  if (holds == Holds::Triggers)
    inside = store(Node{statement.keyRange(), statement.node->valueEnd,
                        node::Logic{false, false, block(&statement, Role::Condition)}});
  else if (statement.isBlock())
    inside = holds == Holds::Effects || (holds == Holds::Data && role == Role::Effect)
                 ? triggered(statement)
                 : block(&statement, holds == Holds::Value ? Role::Formula : role);
  else if (statement.valuePath.empty() ? statement.value.contains(':')
                                       : static_cast<bool>(statement.valuePath.back().scriptValue))
    inside = store(Node{statement.valueRange(), statement.node->valueEnd, word(statement, Side::Value)});
  const bool hides = statement.keyUnresolved && !statement.node->isError();
  if (kept_ != keptBefore)
    return node::Unknown{inside, hides};
  // What most rows pass is the denial of something unknown.
  if (role == Role::Condition && !hides && inside.empty() && isUsual(statement, words_))
    return node::Logic{true, true, {store(statement.keyRange(), standingFor(0)), 1}};
  // A statement's own arguments are not statements.
  return node::Unknown{.hidesScans = hides,
                       .statements =
                           static_cast<float>(1 + (isScript(holds) ? likelyStatements(inside, role) : 0))};
}

} // namespace bsm::games
