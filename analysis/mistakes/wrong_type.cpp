#include "analysis/mistakes/statements.h"

namespace bsm::games {
namespace {

void checkComparison(const Statement& statement, Report& report) {
  if (!hasOperand(statement) || statement.holder->sort == Shape::Sort::Guessed)
    return;
  const bool compares = statement.is == Meaning::Is::Path;
  const bool takesScope = statement.is == Meaning::Is::Builtin && statement.known->documented &&
                          !statement.known->compares &&
                          report.knowledge.fromGame == (statement.known->uses > 0);
  if (!compares && !takesScope)
    return;
  const Scopes wanted = compares ? statement.keyPath.back().to->kinds : statement.known->targets;
  const Scope& given = *statement.valuePath.back().to;
  const bool guessed = given.reason == Scope::Reason::Learnt ||
                       (compares && statement.keyPath.back().to->reason == Scope::Reason::Learnt);
  if ((wanted & given.kinds).any() || guessed || !report.knowledge.hasLogs)
    return;
  const ScopeKinds& kinds = report.knowledge.scopeKinds;
  Finding& finding = report.add(statement.valueRange(), "`{}` is {}, but `{}` {} {}", statement.value,
                                kinds.describe(given.kinds), statement.key, compares ? "is" : "takes",
                                kinds.describe(wanted));
  finding.byLogs = true;
  if (!compares)
    finding.diagnostic.severity = Severity::Warning;
}

std::string describe(const Values& values) {
  constexpr size_t kMostShown = 6;
  std::vector<std::string> forms;
  if (values.numbers + values.paths > 0)
    forms.emplace_back(values.numbers > 0 ? "a number" : "a scope");
  if (values.flags > 0)
    forms.emplace_back("`yes` or `no`");
  for (const std::string& word : llvm::ArrayRef(values.exceptions).take_front(kMostShown))
    forms.push_back('`' + word + '`');
  if (values.exceptions.size() > kMostShown)
    forms.push_back(formatted("{} other words", values.exceptions.size() - kMostShown));
  return llvm::join(forms, ", ");
}

/// A word where the game has only numbers, flags or a few words of its own.
void checkWord(const Statement& statement, const NameUse& use, Report& report) {
  const Values* values = use.values;
  const Name name(use.word);
  if (!values || values->are != Values::Are::Choices || !isPlainName(use.word) ||
      values->isException(use.word) || !report.knowledge.fromGame || report.names.defines(name) ||
      statement.is == Meaning::Is::Argument)
    return;
  // Keys that authors choose, as those of the defines, have nothing in common but their place.
  if (values->words == 0 && (statement.is == Meaning::Is::Named || statement.node->isBare()))
    return;
  const bool mayBeVariable = report.dialect.bareVariables && values->numbers + values->paths > 0;
  Finding& finding = report.addFor(use.word, use.range, "`{}` means nothing for `{}`", use.word, use.place);
  if (values->words == 0 && values->numbers > 0) {
    finding.diagnostic.kind = &error::kUnknownName;
    finding.diagnostic.message = formatted("there is no script value `{}`", use.word);
  }
  finding.diagnostic.notes.push_back(
      {formatted("the game gives `{}` only {}", use.place, describe(*values))});
  finding.fits = [values](const Mod& mod, llvm::StringRef word) {
    const Term& term = mod.knowledge.term(Name(word));
    return values->isException(word) || term.link || term.word ||
           (values->numbers + values->paths > 0 && mod.names->defines(Name(word)));
  };
  finding.wellKnown = isWellKnown(values->words + values->numbers + values->flags, report);
  // The engine may know words that its own scripts never use, and so may the mod.
  finding.doubtful = mayBeVariable || values->words > 0 || !report.knowsAllNames() ||
                     report.knowledge.identifiers.contains(name) || statement.known == nullptr ||
                     statement.known->description.contains(use.word);
}

/// `is_vassal_of = { target = x }`, where the logs and the game know only `is_vassal_of = x`.
void checkBlock(const Statement& statement, Report& report) {
  constexpr uint32_t kLeastUses = 20;
  if (statement.is != Meaning::Is::Builtin || !statement.isBlock() || statement.count == 0 ||
      statement.shape->holds != Holds::Data || statement.first->node->isBare() ||
      !statement.known->documented || llvm::StringRef(statement.known->description).contains('{'))
    return;
  const Key& known = *statement.known;
  const uint32_t blocks = known.shape ? known.shape->blocks : 0;
  if (known.uses >= kLeastUses && blocks <= (report.knowledge.fromGame ? 0 : 1) && !known.targets.all())
    report
        .add(statement.keyRange(), "`{}` takes {}, and no block", statement.key,
             report.knowledge.scopeKinds.describe(known.targets))
        .diagnostic.severity = Severity::Warning;
}

void checkType(const Statement& statement, Report& report) {
  checkComparison(statement, report);
  checkBlock(statement, report);
  forEachNameUse(statement, [&](const NameUse& use) { checkWord(statement, use, report); });
}

} // namespace

const Mistake mistake::kWrongType{&error::kWrongType, checkType};

} // namespace bsm::games
