#include "frontend/language/rule_checker.h"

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
  return store(nodes);
}

void RuleChecker::appendStatements(const Item& owner, llvm::ArrayRef<Item> items, Role role, Scope scope,
                                   Nodes& nodes) {
  if (Inspection* inspection = in_->inspection(); inspection && owner.isBlock())
    inspection->blocks.push_back({in_->valueRange(owner), role, scope});
  llvm::SmallVector<Item, 1> descriptions;
  const size_t outerLocals = locals_.size();
  while (!items.empty()) {
    if (isDescription(items.front(), role)) {
      descriptions.push_back(items.consume_front());
      continue;
    }
    const Item& item = items.front();
    const SoughtName key(item.key);
    const Word* word = statementWord(item, key, role, scope);
    const bool branches = word && (startsBranch(word->keyword) || continuesBranch(word->keyword));
    const llvm::SaveAndRestore inHand(inHand_, {branches ? nullptr : item.node, scope.self});
    const Statement what =
        branches ? branch(items, role, scope) : statement(items.consume_front(), key, word, role, scope);
    const uint32_t end = std::prev(items.data())->node->valueEnd;
    if (!(what && node::is<node::Call>(*what)) && ++record_.summary.statements == kMaxStatements + 1)
      reportTooManyStatements();
    if (what)
      nodes.push_back({in_->keyRange(item), end, *what});
  }
  if (!descriptions.empty())
    describeBlock(owner, descriptions, role, scope, nodes);
  locals_.truncate(outerLocals);
}

/// The word of the language with which the item starts a statement, or null.
const Word* RuleChecker::statementWord(const Item& item, SoughtName key, Role role, Scope scope) {
  const Word* word = item.keyUnresolved ? nullptr : model_.vocabulary.find(key);
  const bool stands =
      word && word->startsStatement(role) && !(word->yields && isContentsWord(key, role, scope));
  return stands ? word : nullptr;
}

/// Whether a rule or field of this name would start a statement here.
bool RuleChecker::isContentsWord(SoughtName key, Role role, Scope scope) {
  const auto startsOne = [&](FieldId id) {
    const Field& field = schema_.fields[id];
    return (!scope.self || field.table == scope.self) && (role == Role::Condition || field.type.isLink());
  };
  return llvm::any_of(model_.fieldsNamed(key), startsOne) ||
         (role != Role::Formula && findDefinition(key, contentOf(role))) ||
         (role == Role::Condition && findDefinition(key, Content::Formula));
}

RuleChecker::Statement RuleChecker::statement(const Item& item, SoughtName key, const Word* word, Role role,
                                              Scope scope) {
  if (item.keyUnresolved)
    return faulty(item, role, scope);
  if (word)
    return keywordStatement(item, *word, role, scope);

  const DefinitionId named = findDefinition(key, contentOf(role));
  if (named && role != Role::Formula)
    return callStatement(item, named, role, scope);
  if (const auto split = model_.vocabulary.splitPrefix(item.key); split && fitsRole(split->prefix, role)) {
    if (split->prefix == Prefix::Has) {
      if (const CollectionId list =
              isContentsWord(key, role, scope) ? CollectionId() : findCollection(split->name, scope))
        return hasMember(item, list, scope);
    } else if (!isIterator(split->prefix)) {
      if (Statement result; change(item, *split, scope, result))
        return result;
    } else if (const CollectionId collection = findCollection(split->name, scope)) {
      return scan(item, split->prefix, collection, role, scope);
    }
  }
  return pathStatement(item, role, scope);
}

RuleChecker::Statement RuleChecker::keywordStatement(const Item& item, const Word& word, Role role,
                                                     Scope scope) {
  in_->mention(item.key, Symbol::Kind::Keyword);
  if (word.keyword == Keyword::Let)
    return let(item, role, scope);
  if (word.keyword == Keyword::CanCommand || word.keyword == Keyword::TryCommand)
    return callCommand(item, role, scope);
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
    return faulty(item, role, scope);
  }
  const bool isRow = left->type ? left->type->isLink() : true;
  if (!isRow || !item.isBlock() || item.node->op > Operator::Equal) {
    if (role == Role::Condition)
      return comparison(item, *left, scope);
    if (left->type)
      reportWrongRole(item, Role::Condition, role);
    return faulty(item, role, scope);
  }
  const Scope inner = enter(scope, left->type ? left->type->table() : TableId());
  if (const auto* row = std::get_if<node::Row>(&left->what))
    return node::InScope{row->path, block(item, role, inner)};
  if (!node::is<node::Empty>(left->what)) {
    if (!left->type)
      return faulty(item, role, scope);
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
         model_.vocabulary.find(items[count].key)->startsStatement(role))
    ++count;

  llvm::SmallVector<node::Branch::Arm, 4> arms;
  alternatives(count, endsBranch(keywordAt(count - 1)), [&](size_t at) {
    const bool tests = keywordAt(at) <= Keyword::TriggerElse;
    arms.push_back(arm(items[at], !endsBranch(keywordAt(at)), tests ? Role::Condition : role, scope));
  });
  // It was meant to have a test before it.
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
  if (node::Step::takesOperand(op)) {
    in_->expectAssignment(item);
    return node::Step{op, value(item, Type{}, scope)};
  }
  return in_->flag(item) == true ? Statement(node::Step{op, nullptr}) : std::nullopt;
}

/// A statement whose mistake has been reported. Its block is read in silence, since its calls are uses and it
/// may save names.
RuleChecker::Statement RuleChecker::faulty(const Item& item, Role role, Scope scope) {
  const llvm::SaveAndRestore muted(in_->muted, true);
  const size_t calls = rule_.calls.size();
  Nodes inside;
  if (item.isBlock())
    appendStatements(item, in_->entries(*item.node), role, enter(scope, {}), inside);
  return node::Unknown{rule_.calls.size() > calls ? store(inside) : Body(),
                       item.keyUnresolved && !item.node->isError()};
}

} // namespace bsm
