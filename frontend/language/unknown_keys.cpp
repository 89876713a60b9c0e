#include "frontend/language/rule_checker.h"
#include "frontend/model/lookups.h"

namespace bsm {
namespace {

constexpr std::string_view describe(Role role) {
  constexpr std::string_view kRoles[] = {"a condition", "a formula", "an effect"};
  return kRoles[static_cast<size_t>(role)];
}

std::string adviceOnRole(const Item& item, Role belongs, Role role) {
  if (belongs == Role::Condition && role != Role::Condition)
    return "to act on a test, write `if = { limit = { ... } ... }`";
  if (role == Role::Condition && item.key.equals_insensitive("if"))
    return "among conditions, write `trigger_if`";
  if (belongs == Role::Formula)
    return role == Role::Effect ? "a formula stands where a value does: `set_gold = { value = 1  add = 2 }`"
                                : "compare its result: `gold > { value = 1  add = 2 }`";
  return formatted("{} changes nothing, has no loop and draws no random number", describe(role));
}

} // namespace

void RuleChecker::explainKey(const Item& item, Role role, Scope scope) {
  const llvm::StringRef key = fieldNameIn(item.key);
  const std::optional<Vocabulary::Prefixed> split = model_.vocabulary.splitPrefix(key);
  if (model_.faulty.contains(key) || (split && model_.faulty.contains(split->name)))
    return;
  const std::optional<Keyword> keyword = model_.vocabulary.keyword(key);
  if (keyword == Keyword::Limit) {
    in_->keyError(error::kSyntax, item,
                  "`limit` belongs in an `if`, a `while`, or an iterator other than `any_`");
  } else if (keyword == Keyword::Scope) {
    in_->keyError(error::kSyntax, item, "`scope` must be the first entry of a named rule");
  } else if (const std::optional<Role> belongs = roleOfKey(key, role); belongs && belongs != role) {
    reportWrongRole(item, *belongs, role);
  } else if (const auto owners = ownersOf(model_, belongs && split ? split->name : key);
             !owners.empty() && !llvm::is_contained(owners, scope.self) &&
             (belongs || !model_.fieldsNamed(key).empty())) {
    if (scope.self)
      reportWrongScope(*in_, model_, item, in_->keyRange(item), key, owners, scope.self);
  } else {
    const std::string where = scope.self ? formatted(" on `{}`", model_.nameOf(scope.self)) : "";
    suggest(in_->keyError(error::kUnknownName, item, "`{}` is not {}{}", key,
                          role == Role::Formula ? "a step of a formula" : describe(role), where),
            item.key, key, {role, scope.self});
  }
}

/// A role in which the key would mean something, on some table.
std::optional<Role> RuleChecker::roleOfKey(llvm::StringRef key, Role preferred) {
  const Word* word = model_.vocabulary.find(key);
  const std::optional<Vocabulary::Prefixed> split = model_.vocabulary.splitPrefix(key);
  const bool derived = split && (!model_.collectionsNamed(split->name).empty() ||
                                 (!isIterator(split->prefix) && split->prefix != Prefix::Has &&
                                  !model_.fieldsNamed(split->name).empty()));
  for (const Role role : {preferred, Role::Effect, Role::Condition, Role::Formula})
    if ((word && word->startsStatement(role)) || (derived && fitsRole(split->prefix, role)) ||
        findDefinition(key, contentOf(role)))
      return role;
  return std::nullopt;
}

void RuleChecker::reportWrongRole(const Item& item, Role belongs, Role role) {
  Diagnostic* error = in_->keyError(error::kWrongRole, item, "`{}` belongs in {}, but this block is {}",
                                    item.key, describe(belongs), describe(role));
  if (!error)
    return;
  const bool meantToSet =
      role == Role::Effect && item.assigns() && !model_.fieldsNamed(fieldNameIn(item.key)).empty();
  error->notes.push_back({meantToSet ? formatted("to change the field, write `set_{}`", item.key)
                                     : adviceOnRole(item, belongs, role)});
}

} // namespace bsm
