#include "frontend/language/rule_checker.h"

namespace bsm {

Value RuleChecker::value(const Item& item, Type type, Scope scope, Draws draws) {
  in_->expect(item, type);
  return fit(valueOf(item), typedValue(item, type, scope, draws), type);
}

Value RuleChecker::optionalValue(const std::optional<Item>& item, Type type, Scope scope, Draws draws) {
  if (!item)
    return nullptr;
  in_->expectAssignment(*item);
  return value(*item, type, scope, draws);
}

RuleChecker::Typed RuleChecker::typedValue(const Item& item, std::optional<Type> expected, Scope scope,
                                           Draws draws) {
  if (item.valueUnresolved)
    return {};
  if (item.node->isScalar())
    return resolveOrExplain(valueOf(item), expected, scope);
  if (!item.isBlock()) {
    in_->valueError(error::kSyntax, item, "expected a word, a number or a plain block");
    return {};
  }
  if (!expected || expected->isNumeric())
    return blockValue(item, scope, draws);
  in_->valueError(error::kWrongType, item, "expected {}, not a block", model_.describe(*expected));
  return {};
}

/// An inline formula, a named one with arguments, or `{ low high }`.
RuleChecker::Typed RuleChecker::blockValue(const Item& item, Scope scope, Draws draws) {
  const SyntaxNode* first = item.node + 1;
  const bool isRange = item.node->size == 3 && first->isBare() && first->isScalar() && first[1].isBare();
  if (!isRange) {
    const Items items = in_->entries(*item.node);
    if (const std::optional<Typed> called = formulaWithArguments(items, scope))
      return *called;
    return {node::InlineFormula{statements(item, items, Role::Formula, scope)}, Type{}};
  }
  if (draws == Draws::No) {
    in_->valueError(error::kWrongRole, item, "only an effect's own value can be drawn at random");
    return {};
  }
  const Value low = value(in_->read(first[0]), Type{}, scope);
  return {node::Draw{low, value(in_->read(first[1]), Type{}, scope)}, Type{}};
}

std::optional<RuleChecker::Typed> RuleChecker::formulaWithArguments(llvm::ArrayRef<Item> items, Scope scope) {
  if (items.size() != 1 || !items[0].isBlock() || items[0].keyUnresolved ||
      statementWord(items[0], items[0].key, Role::Formula, scope))
    return std::nullopt;
  const Item& item = items[0];
  if (const auto split = model_.vocabulary.splitPrefix(item.key);
      split && split->prefix == Prefix::Every && !model_.collectionsNamed(split->name).empty())
    return std::nullopt;
  llvm::StringRef name = item.key;
  while (!name.empty() && !findDefinition(name, Content::Formula))
    name = name.substr(firstSegment(name).size() + 1);
  if (name.empty())
    return std::nullopt;
  const std::vector<Argument> given = arguments(in_->block(item));
  return resolveOrExplain({item, item.key, in_->keyRange(item), given}, Type{}, scope);
}

Value RuleChecker::fit(const Spelling& spelling, const Typed& found, Type expected) {
  const bool isNone = !found.type && spelling.word.equals_insensitive("none");
  const bool fits = found.type ? valueType(*found.type) == valueType(expected) ||
                                     (found.type->isLink() && expected.isLink() &&
                                      !(found.type->table() && expected.table()))
                               : !isNone || expected.isLink();
  if (fits)
    return store(spelling.range, found.what);
  in_->error(error::kWrongType, spelling.item, spelling.range, "expected {}, but this is {}",
             model_.describe(valueType(expected)), isNone ? "an empty link" : model_.describe(*found.type));
  return store(spelling.range, node::Unknown{});
}

RuleChecker::Typed RuleChecker::resolveOrExplain(const Spelling& spelling, std::optional<Type> expected,
                                                 Scope scope) {
  if (const std::optional<Typed> found = resolve(spelling, expected, scope))
    return *found;
  if (in_->muted)
    return {};
  for (const EnumId id : schema_.enums.ids())
    if (const auto found = model_.enumValues[id].find(spelling.word); found != model_.enumValues[id].end())
      return {node::Choice{found->second}, Type::enumeration(id)};
  explainSegment(spelling, spelling.word, scope.self, expected);
  return {};
}

} // namespace bsm
