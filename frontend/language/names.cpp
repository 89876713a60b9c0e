#include "frontend/language/rule_checker.h"

namespace bsm {
namespace {

/// Each may be handed to each call, so this keeps a rule's code in step with its text.
constexpr size_t kMostLocals = 100;

} // namespace

RuleChecker::Statement RuleChecker::saveValue(const Item& item, Scope scope) {
  KeyedBlock keys(*in_, item);
  const std::optional<Item> name = keys.require("name");
  const std::optional<Item> given = keys.require("value");
  keys.rejectRest();
  const Typed found =
      given && in_->expectAssignment(*given) ? typedValue(*given, std::nullopt, scope, Draws::Yes) : Typed();
  std::optional<Type> type = found.type ? std::optional(valueType(*found.type)) : std::nullopt;
  if (node::is<node::Empty>(found.what) && !type)
    type = Type{};
  const SavedNameId id = name ? save(*name, type) : SavedNameId();
  return node::Save{{id, type.value_or(Type{}), store(in_->valueRange(given.value_or(item)), found.what)}};
}

SavedNameId RuleChecker::save(const Item& name, std::optional<Type> type) {
  const std::optional<llvm::StringRef> word = in_->word(name);
  if (!word)
    return {};
  in_->declare(*word, Symbol::Kind::SavedName, {}, type);
  // A rule that nothing calls is tried in each table, so the types that it saves are guesses.
  const SavedNameId id = bind(*word, detached_ ? std::nullopt : type);
  if (findLocal(id))
    in_->valueError(error::kDuplicate, name, "`scope:{}` comes from a `let` here, so it is read-only", *word);
  return id;
}

SavedNameId RuleChecker::bind(llvm::StringRef name, std::optional<Type> type) {
  const SavedNameId id = context_.saved.intern(name);
  if (noteGiven(id, type, /*isLet=*/false))
    saved_.set(id, {*type});
  else
    saved_.forget(id);
  return id;
}

bool RuleChecker::noteGiven(SavedNameId name, std::optional<Type> type, bool isLet) {
  // A row of an unknown table says nothing of the name.
  if (type == Type::link({}))
    type.reset();
  context_.saved.noteSave(name, type, isLet);
  record_.steps.emplace_back(RuleRecord::SavedWrite{name, type, context_.saved.isTracked(name), isLet});
  return type && context_.saved.isTracked(name);
}

RuleChecker::Statement RuleChecker::let(const Item& item, Role role, Scope scope) {
  llvm::SmallVector<node::Binding, 4> names;
  for (const Item& entry : in_->block(item)) {
    const Draws draws = role == Role::Effect ? Draws::Yes : Draws::No;
    const Typed found =
        in_->expectAssignment(entry) ? typedValue(entry, std::nullopt, scope, draws) : Typed();
    const std::optional<Type> type = found.type ? std::optional(valueType(*found.type)) : std::nullopt;
    in_->declare(entry.key, Symbol::Kind::SavedName, {}, type);
    const SavedNameId id = context_.saved.intern(entry.key);
    if (entry.key.find_first_of(".:()") != llvm::StringRef::npos)
      in_->keyError(error::kSyntax, entry, "a `let` takes a plain name, with no `scope:`, `.` or brackets");
    else if (llvm::is_contained(llvm::map_range(names, [](const auto& each) { return each.name; }), id))
      in_->keyError(error::kDuplicate, entry, "this `let` already names `{}`", entry.key);
    if (locals_.size() == kMostLocals) {
      in_->keyError(error::kRuleTooLarge, entry, "more than {} names of `let` are in reach here",
                    kMostLocals);
      break;
    }
    const bool isEmpty = !type && node::is<node::Empty>(found.what);
    locals_.push_back({id, type, isEmpty, noteGiven(id, type, /*isLet=*/true)});
    letEnds_.try_emplace(id, entry.node->valueEnd);
    // A name of no type is held as an empty row, so that a callee too finds it empty.
    names.push_back({id, type.value_or(Type::link(kWorld)), store(in_->valueRange(entry), found.what)});
  }
  return node::Let{copy<node::Binding>(names)};
}

const RuleChecker::Local* RuleChecker::findLocal(SavedNameId name) const {
  const auto innermostFirst = llvm::reverse(locals_);
  const auto found = std::ranges::find(innermostFirst, name, &Local::name);
  return found == innermostFirst.end() ? nullptr : &*found;
}

SavedTypes RuleChecker::namesForCallee() const {
  SavedTypes names = saved_;
  for (const Local& local : locals_)
    local.isTracked ? names.set(local.name, {*local.type}) : names.forget(local.name);
  return names;
}

void RuleChecker::restoreName(SavedNameId name, const SavedTypes& before) {
  const SavedType* type = before.find(name);
  type ? saved_.set(name, *type) : saved_.forget(name);
}

/// A read that follows a `let` of its name, outside that one's block, was hardly meant for a caller's.
void RuleChecker::reportLetsOutOfReach() {
  for (const auto& [name, range] : readsOfCallersLets_) {
    if (letEnds_.lookup_or(name, UINT32_MAX) > range.begin)
      continue;
    in_->report(
           error::kUnknownName, range,
           formatted("the `let` that names `{}` does not reach this far", context_.program.savedNames[name]))
        ->notes.push_back(
            {"its names last to the end of its block, and that block's own `limit` comes first"});
  }
}

} // namespace bsm
