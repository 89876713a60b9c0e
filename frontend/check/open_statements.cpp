#include "frontend/check/rule_checker.h"
#include "frontend/model/lookups.h"

#include <llvm/Support/SaveAndRestore.h>

namespace bsm {
namespace {

constexpr std::pair<const char*, double> kTimeUnits[] = {
    {"hours", 1.0 / 24}, {"days", 1}, {"weeks", 7}, {"months", 30}, {"years", 365}};

/// A delay that is computed is taken to be this many of its unit.
constexpr double kUnknownAmount = 30;

node::Flag flagOf(Keyword keyword) {
  using Use = node::Flag::Use;
  switch (keyword) {
  case Keyword::TestFlag: return {.use = Use::Test};
  case Keyword::SetFlag: return {.use = Use::Set};
  case Keyword::ClearFlag: return {.use = Use::Clear};
  case Keyword::TestGlobalFlag: return {.use = Use::Test, .global = true};
  case Keyword::SetGlobalFlag: return {.use = Use::Set, .global = true};
  default: return {.use = Use::Clear, .global = true};
  }
}

} // namespace

RuleChecker::Statement RuleChecker::profileStatement(const Item& item, const Word& word, Role role,
                                                     Scope scope) {
  if (!item.isBlock() && (word.keyword == Keyword::Group || word.keyword == Keyword::Conditions))
    return unknown(item, role, scope);
  switch (word.keyword) {
  case Keyword::Skip: return std::nullopt;
  case Keyword::Plain: return unknown(item, role, scope);
  case Keyword::Conditions: return node::Logic{false, false, block(item, Role::Condition, scope)};
  case Keyword::Group: {
    const Body body = block(item, role, scope);
    if (role == Role::Condition)
      return node::Logic{false, false, body};
    return node::Branch{{make(node::Branch::Arm{in_->keyRange(item), {}, body}), 1}};
  }
  case Keyword::Switch: return switchStatement(item, role, scope);
  case Keyword::Include: return include(item, role, scope);
  case Keyword::Fire: return openFire(item, scope);
  case Keyword::Save: return openSave(item, role, scope);
  case Keyword::Guard: return guard(item, word, scope);
  default: return flag(item, word.keyword, role, scope);
  }
}

RuleChecker::Statement RuleChecker::guard(const Item& item, const Word& word, Scope scope) {
  const std::optional<bool> asked = parseFlag(item.value);
  // `tag = ROOT` names no row in particular.
  if (item.isBlock() || (!asked && word.share == 1 && model_.vocabulary.find(item.value)))
    return unknown(item, Role::Condition, scope);
  ++notable_;
  const node::NamesRows named{word.rows, word.share};
  if (asked.value_or(word.answer) == word.answer)
    return named;
  return node::Logic{true, true, {store(in_->keyRange(item), named), 1}};
}

RuleChecker::Statement RuleChecker::flag(const Item& item, Keyword keyword, Role role, Scope scope) {
  node::Flag flag = flagOf(keyword);
  std::optional<Item> name = item;
  if (item.isBlock()) {
    // It may test the flag's age, or compute a value with scans of its own.
    const Statement whole = unknown(item, Role::Formula, scope);
    if (role == Role::Condition || !std::get<node::Unknown>(*whole).inside.empty())
      return whole;
    KeyedBlock keys(*in_, item);
    name = keys.take("name");
    name = name ? name : keys.take("flag");
    flag.days = static_cast<uint32_t>(duration(keys).value_or(0));
  }
  if (!name || name->unresolved())
    return node::Unknown{};
  flag.name = store(name->value);
  return flag;
}

RuleChecker::Statement RuleChecker::switchStatement(const Item& item, Role role, Scope scope) {
  const Items entries = in_->block(item);
  const auto trigger = llvm::find_if(entries, [](const Item& entry) { return entry.key == "trigger"; });
  // An argument can choose the case, and the others are then no part of this rule.
  const bool exact = trigger != entries.end() && trigger->node->op == Operator::Equal;
  const std::optional<Fixed> chosen = exact ? Fixed::parse(trigger->value) : std::nullopt;
  llvm::SmallVector<node::Branch::Arm> arms;
  for (const Item& entry : entries) {
    const std::optional<Fixed> number =
        entry.node->op == Operator::Equal ? Fixed::parse(entry.key) : std::nullopt;
    if (!entry.isBlock() || (chosen && number && number != chosen))
      continue;
    const SourceRange key = in_->keyRange(entry);
    const bool certain = chosen && (number || entry.key == "fallback");
    arms.push_back({key, certain ? Body() : Body{store(key, node::Unknown{}), 1}, block(entry, role, scope)});
    if (certain)
      break;
  }
  return arms.empty() ? node::Any(node::Unknown{}) : node::Branch{copy<node::Branch::Arm>(arms)};
}

/// `word = name` saves the current row.
RuleChecker::Statement RuleChecker::openSave(const Item& item, Role role, Scope scope) {
  if (item.isBlock() || item.unresolved())
    return unknown(item, role, scope);
  ++notable_;
  return node::Save{context_.saved.intern(item.value), Type::link(scope.self),
                    currentRow(in_->keyRange(item), scope)};
}

/// `word = name`, or `word = { script = name  KEY = argument }`.
RuleChecker::Statement RuleChecker::include(const Item& item, Role role, Scope scope) {
  std::optional<Item> name = item;
  std::vector<Argument> given;
  if (item.isBlock()) {
    KeyedBlock keys(*in_, item);
    name = keys.take("script");
    given = arguments(keys.rest());
  }
  const DefinitionId script = name ? findDefinition(name->value, Content::Include) : DefinitionId();
  if (script)
    mention(name->value, script);
  const RuleId rule = script ? call(keyOf(item), script, role, scope, std::move(given)) : RuleId();
  return rule ? node::Any(node::Call{rule}) : node::Unknown{.hidesScans = true};
}

/// `word = id`, or a block with `id` or `on_action`, and perhaps a delay.
RuleChecker::Statement RuleChecker::openFire(const Item& item, Scope scope) {
  Nodes fired;
  if (!item.isBlock()) {
    fireNamed(valueOf(item), Content::Event, 0, 1, fired);
  } else {
    KeyedBlock keys(*in_, item);
    const double days = duration(keys).value_or(0);
    if (const std::optional<Item> id = keys.take("id"))
      fireNamed(valueOf(*id), Content::Event, days, 1, fired);
    else if (const std::optional<Item> action = keys.take("on_action"))
      fireNamed(valueOf(*action), Content::Action, days, 1, fired);
  }
  return fired.empty() ? unknown(item, Role::Effect, scope) : fired.front().what;
}

/// In days. Of a range, the middle.
std::optional<double> RuleChecker::duration(KeyedBlock& keys) {
  std::optional<double> days;
  for (const auto& [unit, length] : kTimeUnits) {
    const Items amounts = keys.words(unit);
    for (const Item& amount : amounts) {
      const std::optional<Fixed> number = Fixed::parse(amount.value);
      days = days.value_or(0) +
             length * (number ? number->toDouble() : kUnknownAmount) / static_cast<double>(amounts.size());
    }
  }
  constexpr double kLongest = 1e9;
  return days ? std::optional(std::clamp(*days, 0.0, kLongest)) : days;
}

void RuleChecker::checkDocumentedScope(const Item& item, Role role, Scope scope) {
  const auto& scopes = role == Role::Effect ? profile_->effectScopes : profile_->conditionScopes;
  if (scopes.empty() || guessing_ || role == Role::Formula || !scope.self || scope.self == kWorld ||
      !profile_->documents(scope.self))
    return;
  const auto found = scopes.find(item.key);
  if (found == scopes.end() || found->second.empty() || llvm::is_contained(found->second, scope.self) ||
      findDefinition(item.key, contentOf(role)))
    return;
  const llvm::SaveAndRestore muted(in_->muted, false);
  reportWrongScope(*in_, model_, item, in_->keyRange(item), item.key, found->second, scope.self);
}

} // namespace bsm
