#include "frontend/language/rule_checker.h"
#include "frontend/model/lookups.h"

namespace bsm {
namespace {

bool isNone(llvm::StringRef word) { return word.equals_insensitive("none"); }

bool isOrdering(Comparison comparison) {
  return comparison != Comparison::Equal && comparison != Comparison::NotEqual;
}

} // namespace

Comparison RuleChecker::comparisonOf(Operator op) {
  switch (op) {
  case Operator::NotEqual: return Comparison::NotEqual;
  case Operator::Less: return Comparison::Less;
  case Operator::LessEqual: return Comparison::LessEqual;
  case Operator::Greater: return Comparison::Greater;
  case Operator::GreaterEqual: return Comparison::GreaterEqual;
  default: return Comparison::Equal;
  }
}

RuleChecker::Statement RuleChecker::condition(const Item& item, Keyword keyword, Scope scope) {
  switch (keyword) {
  case Keyword::Always:
    if (const std::optional<bool> expected = answer(item))
      return node::Always{*expected};
    return node::Unknown{};
  case Keyword::IsAi:
    if (!schema_.playable)
      in_->keyError(error::kWrongScope, item, "`is_ai` needs a table with `playable = yes`");
    else if (scope.self && scope.self != schema_.playable)
      reportWrongScope(*in_, model_, item, in_->keyRange(item), item.key, {schema_.playable}, scope.self);
    return node::IsAi{answer(item).value_or(true)};
  case Keyword::HasModifier: return node::HasModifier{modifier(item, scope)};
  case Keyword::Exists: {
    const Typed found = in_->word(item) ? resolveOrExplain(valueOf(item), Type::link({}), scope) : Typed();
    if (node::is<node::Row>(found.what) || node::is<node::ReadSaved>(found.what))
      return node::Exists{store(in_->valueRange(item), found.what)};
    if (node::is<node::Empty>(found.what))
      return node::Always{false};
    if (found.type && !found.type->isLink())
      in_->valueError(error::kWrongType, item, "`exists` takes a row or a saved name, but this is {}",
                      model_.describe(*found.type));
    return node::Unknown{};
  }
  default: {
    const bool any = keyword == Keyword::Or || keyword == Keyword::Nor || keyword == Keyword::Not;
    const bool negated = keyword != Keyword::And && keyword != Keyword::Or;
    return node::Logic{any, negated, block(item, Role::Condition, scope)};
  }
  }
}

RuleChecker::Statement RuleChecker::comparison(const Item& item, const Typed& left, Scope scope) {
  if (item.node->op == Operator::None) {
    in_->expectAssignment(item);
    return faulty(item, Role::Condition, scope);
  }
  const Comparison comparison = comparisonOf(item.node->op);
  if (left.type && !left.type->isNumeric() && isOrdering(comparison)) {
    in_->keyError(error::kWrongType, item, "`{}` is {}, which takes only `=` and `!=`", item.key,
                  model_.describe(*left.type));
    return node::Unknown{};
  }
  // An enum may have a value called `none`.
  const bool isEnum = left.type && left.type->kind == Type::Kind::Enum;
  if (!isEnum && (isNone(item.key) || isNone(item.value)))
    return testForNone(item, left, comparison, scope);
  if (!left.type) {
    // With no type to go by, the other side may be an enum's value, so only its calls are of interest.
    const Statement rest = faulty(item, Role::Formula, scope);
    return node::is<node::Empty>(left.what) && !item.isBlock() ? node::Always{false} : rest;
  }
  const Value right = value(item, *left.type, scope);
  return node::Compare{comparison, valueType(*left.type), store(in_->keyRange(item), left.what), right};
}

/// `path = none` or `path != none`, either way round. Any other comparison with an empty path is false.
RuleChecker::Statement RuleChecker::testForNone(const Item& item, const Typed& left, Comparison comparison,
                                                Scope scope) {
  if (isOrdering(comparison)) {
    in_->keyError(error::kWrongType, item, "`none` is an empty link, which takes only `=` and `!=`");
    return node::Unknown{};
  }
  if (left.type)
    in_->expect(item, *left.type);
  const bool noneFirst = isNone(item.key);
  const Spelling other = noneFirst ? valueOf(item) : keyOf(item);
  const Typed found = noneFirst ? typedValue(item, Type::link({}), scope, Draws::No) : left;
  if (found.type && !found.type->isLink()) {
    in_->valueError(error::kWrongType, item, "`{}` is {}, and only a row can be `none`", other.word,
                    model_.describe(*found.type));
    return node::Unknown{};
  }
  const bool wantsEmpty = comparison == Comparison::Equal;
  if (node::is<node::Empty>(found.what))
    return node::Always{wantsEmpty};
  return node::Exists{store(other.range, found.what), wantsEmpty};
}

RuleChecker::Statement RuleChecker::hasMember(const Item& item, CollectionId list, Scope scope) {
  const Collection& collection = schema_.collections[list];
  if (!collection.owner) {
    in_->keyError(error::kWrongType, item, "`{}` is a table; to ask whether a row is live, write `exists`",
                  collection.name);
    return node::Unknown{};
  }
  in_->expectAssignment(item);
  return node::HasMember{list, value(item, Type::link(collection.members), scope)};
}

/// The `yes` or `no` that a test is asked for; `!=` turns it round.
std::optional<bool> RuleChecker::answer(const Item& item) {
  if (item.node->op != Operator::NotEqual)
    return in_->flag(item);
  if (const std::optional<bool> flag = parseFlag(item.value))
    return !*flag;
  in_->valueError(error::kWrongType, item, "expected `yes` or `no`");
  return std::nullopt;
}

ModifierId RuleChecker::modifier(const Item& item, Scope scope) {
  in_->expect(item, Symbol::Kind::Modifier);
  const std::optional<llvm::StringRef> name = in_->word(item);
  if (!name)
    return {};
  const ModifierId id = model_.modifierNames.lookup(*name);
  if (!id) {
    suggest(in_->valueError(error::kUnknownName, item, "there is no modifier `{}`", *name), *name, *name,
            {Symbol::Kind::Modifier});
    return id;
  }
  const TableId table = model_.modifiers.definitions[id].table;
  in_->mention(*name, Symbol::Kind::Modifier, {}, Type::link(table));
  if (table && scope.self && table != scope.self)
    reportWrongScope(*in_, model_, item, in_->valueRange(item), *name, {table}, scope.self);
  return id;
}

} // namespace bsm
