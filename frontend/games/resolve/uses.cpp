#include "frontend/games/resolve/uses.h"

#include "frontend/games/resolve/meanings.h"

namespace bsm::games {

using Is = Meaning::Is;

void forEachDemand(const Statement& statement, llvm::function_ref<void(const Demand&)> visit) {
  if (statement.holder->sort == Shape::Sort::Guessed && statement.scope->reason != Scope::Reason::Declared)
    return;
  if ((statement.is == Is::Builtin || statement.is == Is::Iterator) && statement.known)
    visit({*statement.scope, *statement.known, statement.key, statement.keyRange()});
  const auto follow = [&](std::span<const Step> path, SourceRange whole) {
    for (const Step& step : path)
      if (step.known)
        visit({*step.from, *step.known, step.text, rangeOfPart(statement, step.text, whole)});
  };
  follow(statement.keyPath, statement.keyRange());
  // An iterator computes some of its own keys in the scope around it.
  if (hasOperand(statement) && (statement.is != Is::Field || !isScript(statement.role)))
    follow(statement.valuePath, statement.valueRange());
}

void forEachCall(const Statement& statement,
                 llvm::function_ref<void(DefinitionId, const Scope&, SourceRange)> visit) {
  if (statement.callee)
    visit(statement.callee, *statement.scope, statement.keyRange());
  if (!statement.keyPath.empty() && statement.keyPath.back().scriptValue)
    visit(statement.keyPath.back().scriptValue, *statement.keyPath.back().from, statement.keyRange());
  // A statement's own keys may be computed in some other scope.
  if (statement.is != Is::Field && isScript(statement.role) && hasOperand(statement) &&
      statement.valuePath.back().scriptValue)
    visit(statement.valuePath.back().scriptValue, *statement.valuePath.back().from, statement.valueRange());
}

bool hasOperand(const Statement& statement) {
  if (statement.valuePath.empty() || statement.is == Is::Argument || statement.is == Is::Unknown)
    return false;
  const Step& first = statement.valuePath.front();
  if (statement.valuePath.size() > 1 || (first.is != Step::Is::Link && first.is != Step::Is::Trigger))
    return true;
  if (statement.is == Is::Path || (statement.is == Is::Control && isCommonWord(*statement.keyword())))
    return true;
  if (statement.is != Is::Builtin || statement.term->word)
    return false;
  const Key& known = *statement.known;
  if (first.is == Step::Is::Link)
    return known.compares || !known.targets.all();
  return known.compares || (statement.role == Holds::Effects && known.values.numbers >= known.values.words);
}

void forEachNameUse(const Statement& statement, llvm::function_ref<void(const NameUse&)> visit) {
  const auto follow = [&](std::span<const Step> path, SourceRange whole) {
    for (const Step& step : path)
      if (step.is == Step::Is::Prefixed && !step.data.empty() && !isNumeric(step.data))
        visit({&step.known->values, step.text.drop_back(step.data.size()), step.data,
               rangeOfPart(statement, step.data, whole)});
  };
  follow(statement.keyPath, statement.keyRange());
  follow(statement.valuePath, statement.valueRange());
  const Key* known = statement.known;
  if (statement.is == Is::Named && known && statement.keyPath.empty() && statement.parent &&
      !isNumeric(statement.key))
    visit({&known->names, statement.parent->key, statement.key, statement.keyRange()});
  const llvm::StringRef word = statement.value;
  if (word.empty() || statement.valueUnresolved || !statement.valuePath.empty() || isNumeric(word) ||
      parseFlag(word) || statement.namedRule)
    return;
  const bool ownsKey = statement.node->isBare() || statement.is == Is::Named || isNumeric(statement.key);
  visit({known ? &known->values : nullptr,
         ownsKey && statement.parent ? statement.parent->key : statement.key, word, statement.valueRange()});
}

std::optional<NameDefinition> definitionIn(const Statement& statement, const Profile& profile) {
  if (!statement.known || !statement.known->defines)
    return std::nullopt;
  const KindId kind = statement.known->defines;
  if (statement.is != Is::Named)
    return statement.node->isScalar() && !statement.valueUnresolved
               ? std::optional(NameDefinition{kind, statement.value, statement.valueRange()})
               : std::nullopt;
  if (statement.parent && (!statement.isBlock() || !statement.keyPath.empty()))
    return std::nullopt;
  const llvm::StringRef name = withoutOverride(statement.key, profile);
  return NameDefinition{kind, name, rangeOfPart(statement, name, statement.keyRange())};
}

SourceRange rangeOfPart(const Entry& entry, llvm::StringRef part, SourceRange whole) {
  const std::string_view text = entry.tree().text;
  const bool written = std::less_equal()(text.data() + whole.begin, part.begin()) &&
                       std::less_equal()(part.end(), text.data() + whole.end);
  return written ? entry.tree().rangeOf(part) : whole;
}

} // namespace bsm::games
