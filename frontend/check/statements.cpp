#include "frontend/check/rule_checker.h"
#include "support/overloaded.h"

#include <llvm/Support/SaveAndRestore.h>

namespace bsm {
namespace {

bool startsBranch(Keyword keyword) { return keyword == Keyword::If || keyword == Keyword::TriggerIf; }
bool endsBranch(Keyword keyword) { return keyword == Keyword::Else || keyword == Keyword::TriggerElse; }
bool continuesBranch(Keyword keyword) {
  return keyword == Keyword::ElseIf || keyword == Keyword::TriggerElseIf || endsBranch(keyword);
}

constexpr node::Step::Op operationOf(Keyword step) {
  return static_cast<node::Step::Op>(static_cast<int>(step) - static_cast<int>(Keyword::Value));
}
static_assert(operationOf(Keyword::Abs) == node::Step::Op::Abs);

bool isUnknownLeaf(const node::Any& what) {
  const auto* unknown = std::get_if<node::Unknown>(&what);
  return unknown && unknown->inside.empty() && !unknown->hidesScans;
}

/// Whether a statement bears on what a script costs or on how often it runs, whatever it holds.
bool isNotable(const node::Any& what) {
  return std::visit(
      Overloaded{
          [](const node::Compare& test) {
            return test.right->as<node::Row>() ||
                   (test.left->as<node::Number>() && test.right->as<node::Number>());
          },
          [](const node::Unknown& unknown) { return unknown.hidesScans; },
          []<typename T>(const T&) {
            return llvm::is_one_of<T, node::Scan, node::While, node::Fire, node::Flag, node::Always>::value;
          },
      },
      what);
}

} // namespace

Body RuleChecker::block(const Item& item, Role role, Scope scope) {
  return statements(item, in_->block(item), role, scope);
}

Body RuleChecker::optionalBlock(const std::optional<Item>& item, Role role, Scope scope) {
  return item ? block(*item, role, scope) : Body();
}

Body RuleChecker::statements(const Item& owner, llvm::ArrayRef<Item> items, Role role, Scope scope) {
  Nodes nodes;
  appendStatements(owner, items, role, scope, nodes);
  if (nodes.size() > 1 && llvm::all_of(nodes, [](const Node& node) { return isUnknownLeaf(node.what); })) {
    nodes.front().end = nodes.back().end;
    nodes.truncate(1);
  }
  return store(nodes);
}

void RuleChecker::appendStatements(const Item& owner, llvm::ArrayRef<Item> items, Role role, Scope scope,
                                   Nodes& nodes) {
  if (Inspection* inspection = in_->inspection(); inspection && owner.isBlock())
    inspection->blocks.push_back({in_->valueRange(owner), role, scope});
  while (!items.empty()) {
    const Item& item = items.front();
    const SoughtName key(item.key);
    const Word* word = item.keyUnresolved ? nullptr : model_.vocabulary.find(key);
    // The existing games mix roles freely: they have `if` among conditions, and conditions in formulas.
    if (word &&
        !(profile_ ? word->roles != 0 && item.node->op <= Operator::Equal : word->startsStatement(role)))
      word = nullptr;
    const bool branches = word && (startsBranch(word->keyword) || continuesBranch(word->keyword));
    const size_t notableBefore = notable_;
    const size_t callsBefore = rule_.calls.size();
    Statement what =
        branches ? branch(items, role, scope) : statement(items.consume_front(), key, word, role, scope);
    notable_ += profile_ && what && isNotable(*what) ? 1 : 0;
    if (profile_ && what && notable_ == notableBefore && !node::is<node::Step>(*what)) {
      what = node::Unknown{};
      rule_.calls.resize(callsBefore);
    }
    const uint32_t end = std::prev(items.data())->node->valueEnd;
    if (!profile_ && !(what && node::is<node::Call>(*what)) &&
        ++record_.summary.statements == kMaxStatements + 1)
      reportTooManyStatements();
    // A run of unknown effects says no more than one does, and most of a real mod is such runs.
    if (what && role != Role::Condition && !nodes.empty() && isUnknownLeaf(*what) &&
        isUnknownLeaf(nodes.back().what))
      nodes.back().end = end;
    else if (what)
      nodes.push_back({in_->keyRange(item), end, *what});
  }
}

RuleChecker::Statement RuleChecker::statement(const Item& item, SoughtName key, const Word* word, Role role,
                                              Scope scope) {
  if (item.keyUnresolved)
    return unknown(item, role, scope);
  if (word)
    return keywordStatement(item, *word, role, scope);

  const DefinitionId named = findDefinition(key, contentOf(role));
  if (named && role != Role::Formula)
    return callStatement(item, named, role, scope);
  // In an existing game, conditions stand among effects and formulas, and an unknown block's role is a guess.
  if (!named && profile_ && role != Role::Condition)
    for (const Role called : {Role::Condition, Role::Effect})
      if (const DefinitionId callee = findDefinition(key, contentOf(called)))
        return callStatement(item, callee, called, scope);
  if (const auto split = model_.vocabulary.splitPrefix(item.key);
      split && (profile_ || fitsRole(split->prefix, role))) {
    if (!isIterator(split->prefix)) {
      if (Statement result; change(item, *split, scope, result))
        return result;
    } else if (const CollectionId collection = findCollection(item, split->name, scope)) {
      return scan(item, split->prefix, collection, role, scope);
    }
  }
  return pathStatement(item, role, scope);
}

RuleChecker::Statement RuleChecker::keywordStatement(const Item& item, const Word& word, Role role,
                                                     Scope scope) {
  in_->mention(item.key, Symbol::Kind::Keyword);
  if (word.keyword >= Keyword::Group)
    return profileStatement(item, word, role, scope);
  if (word.startsStatement(Role::Condition))
    return condition(item, word.keyword, scope);
  return word.startsStatement(Role::Formula) ? step(item, word.keyword, scope)
                                             : effect(item, word.keyword, scope);
}

/// `path = { ... }`, or a comparison.
RuleChecker::Statement RuleChecker::pathStatement(const Item& item, Role role, Scope scope) {
  const std::optional<Typed> left = resolve(keyOf(item), std::nullopt, scope);
  if (!left) {
    if (!in_->muted)
      explainKey(item, role, scope);
    return unknown(item, role, scope);
  }
  const bool isRow = left->type ? left->type->isLink() : true;
  if (!isRow || !item.isBlock() || item.node->op > Operator::Equal) {
    // An existing game has rows that are named by a number.
    if (profile_ && (!left->type || (item.isBlock() && node::is<node::Number>(left->what))))
      return unknown(item, role, scope);
    if (role == Role::Condition || profile_)
      return comparison(item, *left, scope);
    if (left->type)
      reportWrongRole(item, Role::Condition, role);
    return unknown(item, role, scope);
  }
  const Scope inner = scope.enter(left->type ? left->type->table() : TableId());
  if (const auto* row = std::get_if<node::Row>(&left->what))
    return node::InScope{row->path, block(item, role, inner)};
  if (!node::is<node::Empty>(left->what)) {
    if (!left->type)
      return unknown(item, role, scope);
    return node::Unknown{block(item, role, inner)};
  }
  lookOver(item, role, inner);
  return role == Role::Condition ? Statement(node::Always{false}) : std::nullopt;
}

/// Takes an `if`, and the arms that follow it, from the front of `items`.
node::Branch RuleChecker::branch(llvm::ArrayRef<Item>& items, Role role, Scope scope) {
  const auto keywordAt = [&](size_t at) {
    return model_.vocabulary.keyword(items[at].key).value_or(Keyword::None);
  };
  const bool orphan = !startsBranch(keywordAt(0));
  if (orphan)
    in_->keyError(error::kSyntax, items[0], "this `{}` follows no `{}`", items[0].key,
                  role == Role::Condition ? "trigger_if" : "if");
  size_t count = 1;
  while (count < items.size() && !endsBranch(keywordAt(count - 1)) && continuesBranch(keywordAt(count)) &&
         (profile_ || model_.vocabulary.find(items[count].key)->startsStatement(role)))
    ++count;

  llvm::SmallVector<node::Branch::Arm, 4> arms;
  alternatives(count, endsBranch(keywordAt(count - 1)), [&](size_t at) {
    const bool tests = keywordAt(at) <= Keyword::TriggerElse;
    arms.push_back(arm(items[at], !endsBranch(keywordAt(at)), tests ? Role::Condition : role, scope));
  });
  // Some games put `else` inside its `if`. It is then one more thing that may not happen.
  if (orphan && arms[0].limit.empty())
    arms[0].limit = {store(arms[0].key, node::Unknown{}), 1};
  items = items.drop_front(count);
  return {copy<node::Branch::Arm>(arms)};
}

node::Branch::Arm RuleChecker::arm(const Item& item, bool needsLimit, Role role, Scope scope) {
  in_->mention(item.key, Symbol::Kind::Keyword);
  KeyedBlock keys(*in_, item);
  const std::optional<Item> limit = keys.take("limit");
  if (limit && !needsLimit)
    in_->keyError(error::kSyntax, *limit, "`{0}` takes no `limit`; use `{0}_if`", item.key);
  const Body test = optionalBlock(limit, Role::Condition, scope);
  const size_t errors = record_.diagnostics.size();
  const Body body = statements(item, keys.rest(), role, scope);
  // With an error inside, `limit` was misspelt or its tests stand bare, and that is the one mistake.
  if (!limit && needsLimit && item.isBlock() && errors == record_.diagnostics.size())
    in_->keyError(error::kSyntax, item, "`{}` needs a `limit = {{ ... }}`", item.key);
  return {in_->keyRange(item), test, body};
}

RuleChecker::Statement RuleChecker::step(const Item& item, Keyword keyword, Scope scope) {
  const node::Step::Op op = operationOf(keyword);
  if (op < node::Step::Op::Round) {
    in_->expectAssignment(item);
    return node::Step{op, value(item, Type{}, scope)};
  }
  return in_->flag(item) == true ? Statement(node::Step{op, nullptr}) : std::nullopt;
}

/// What is known inside an unknown statement still counts: its scans cost, and its calls are uses.
RuleChecker::Statement RuleChecker::unknown(const Item& item, Role role, Scope scope) {
  const llvm::SaveAndRestore muted(in_->muted, true);
  const llvm::SaveAndRestore guessing(guessing_, true);
  Nodes inside;
  const auto keepIfNotable = [&](auto check) {
    const size_t before = notable_;
    check();
    if (notable_ == before)
      inside.clear();
  };
  if (item.isBlock())
    keepIfNotable([&] { appendStatements(item, in_->entries(*item.node), role, scope.enter({}), inside); });
  else if (profile_ && !item.valueUnresolved && !parseFlag(item.value))
    keepIfNotable([&] {
      if (const std::optional<Typed> found = resolve(valueOf(item), std::nullopt, scope))
        inside.push_back({in_->valueRange(item), item.node->valueEnd, found->what});
    });
  return node::Unknown{store(inside), item.keyUnresolved && !item.node->isError()};
}

} // namespace bsm
