#include "frontend/language/rule_checker.h"
#include "frontend/model/lookups.h"

#include <llvm/ADT/StringExtras.h>

namespace bsm {
namespace {

std::string tooManyStatements(llvm::StringRef rule) {
  return formatted("`{}` has more than {} statements once its calls are written out", rule, kMaxStatements);
}

} // namespace

RuleChecker::Statement RuleChecker::callStatement(const Item& item, DefinitionId callee, Role role,
                                                  Scope scope) {
  mention(item.key, callee);
  std::optional<bool> expected = true;
  std::vector<Argument> given;
  if (item.isBlock())
    given = arguments(in_->block(item));
  else
    expected = role == Role::Condition ? answer(item) : in_->flag(item);
  if (role == Role::Effect && expected == false) {
    in_->valueError(error::kWrongType, item,
                    "an effect is called with `yes`; remove the entry if it should not run");
    return std::nullopt;
  }
  const RuleId rule = call(keyOf(item), callee, role, scope, std::move(given));
  if (!rule)
    return node::Unknown{.hidesScans = true};
  if (!expected)
    return node::Unknown{{store(in_->keyRange(item), node::Call{rule}), 1}};
  return node::Call{rule, !*expected};
}

/// Sorted by name.
std::vector<Argument> RuleChecker::arguments(llvm::ArrayRef<Item> items) {
  std::vector<const Item*> sorted(items.size());
  std::ranges::transform(items, sorted.begin(), [](const Item& item) { return &item; });
  llvm::stable_sort(sorted, [](const Item* a, const Item* b) { return a->key < b->key; });
  std::vector<Argument> given;
  for (const Item* item : sorted) {
    if (!given.empty() && given.back().name == item->key) {
      in_->keyError(error::kDuplicate, *item, "the argument `{}` is already given", item->key);
      continue;
    }
    std::optional<llvm::StringRef> word = in_->word(*item);
    if (word && word->size() > kMaxArgumentBytes) {
      in_->valueError(error::kRuleTooLarge, *item, "this argument has {} bytes, and the most is {}",
                      word->size(), kMaxArgumentBytes);
      word.reset();
    }
    given.push_back({item->key.str(), word.value_or("").str(), !word});
  }
  return given;
}

RuleId RuleChecker::call(const Spelling& site, DefinitionId callee, Role role, Scope scope,
                         std::vector<Argument> arguments) {
  const Definition& definition = context_.definitions[callee];
  if (isNamedRule(definition.content) && !definition.declaration().scope.empty()) {
    const TableId declared = context_.scopeOf(definition);
    if (declared && scope.self && declared != scope.self)
      reportWrongScope(*in_, model_, site.item, site.range, definition.name, {declared}, scope.self);
    scope.self = declared;
  }
  // Once that has been reported, writing out more calls would only take time.
  if (record_.summary.statements > kMaxStatements)
    return {};
  if (!definition.declaration().hasParameters)
    arguments.clear();

  scope.depth = 0;
  // A text is worded apart from the rule that names it.
  SavedTypes names = definition.content == Content::Text ? saved_ : namesForCallee();
  const RuleId id =
      instances_.intern({callee, role, scope, detached_, std::move(arguments), std::move(names)});
  Instances::Refusal refusal = instances_.visit(id);
  if (refusal == Instances::Refusal::None) {
    record_.steps.emplace_back(RuleRecord::Call{id, instances_.summaryVersion(id), site.range});
    if (instances_.record(id).summary.callDepth >= kMaxCallDepth)
      refusal = Instances::Refusal::TooDeep;
  }
  if (refusal != Instances::Refusal::None) {
    reportRefusal(site, callee, refusal);
    return {};
  }
  absorb(site, instances_.key(id), instances_.record(id).summary);
  rule_.calls.push_back(id);
  return id;
}

void RuleChecker::reportRefusal(const Spelling& site, DefinitionId callee, Instances::Refusal refusal) {
  record_.reusable = false;
  using Refusal = Instances::Refusal;
  const llvm::StringRef name = context_.definitions[callee].name;
  if (refusal == Refusal::Recursion) {
    in_->report(error::kRecursion, site.range, formatted("`{}` reaches itself through this call", name));
    return;
  }
  std::string message = tooManyStatements(name);
  if (refusal == Refusal::TooDeep)
    message = formatted("calls are more than {} deep here", kMaxCallDepth);
  else if (refusal == Refusal::TooMany)
    message =
        formatted("the project's calls take more than {} different sets of arguments", kMaxArgumentSets);
  else if (refusal == Refusal::TooMuch)
    message = formatted("the project's rules have more than {} entries, counted once for each set of "
                        "arguments and scope",
                        kMaxRepeatedEntries);
  in_->report(error::kRuleTooLarge, site.range, std::move(message));
  record_.summary.statements = kMaxStatements + 1;
}

void RuleChecker::absorb(const Spelling& site, const RuleKey& callee, const RuleSummary& called) {
  RuleSummary& summary = record_.summary;
  summary.callDepth = std::max(summary.callDepth, called.callDepth + 1);
  summary.errors = std::min<uint32_t>(summary.errors + called.errors, UINT16_MAX);
  summary.usesRoot |= called.usesRoot;
  summary.statements += called.statements;
  if (summary.statements > kMaxStatements && called.statements <= kMaxStatements)
    reportTooManyStatements();
  const SavedTypes before = std::exchange(saved_, called.savedAtEnd);
  for (const Local& local : locals_)
    restoreName(local.name, before);
  if (called.missingParameters.empty())
    return;
  Diagnostic* error =
      in_->error(error::kMissingParameter, site.item, site.range, "this call does not give `{}`",
                 llvm::join(called.missingParameters, "` or `"));
  if (error)
    error->notes.push_back(
        {"the rule is defined here", context_.definitions[callee.definition].declaration().nameRange});
  // The note points into another file, whose edits this rule's record does not follow.
  record_.reusable = false;
}

void RuleChecker::reportTooManyStatements() {
  in_->report(error::kRuleTooLarge, rule_.range, tooManyStatements(rule_.name));
}

} // namespace bsm
