#include "analysis/mistakes/statements.h"

namespace bsm::games {
namespace {

void checkComparison(const Statement& statement, Report& report) {
  if (!hasOperand(statement) || statement.isBlock())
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
  const bool mayBeVariable = report.dialect.bareVariables && values->numbers + values->paths > 0;
  Finding& finding = report.addFor(use.word, use.range, "`{}` means nothing for `{}`", use.word, use.place);
  finding.diagnostic.notes.push_back({formatted("the game gives it only {}", describe(*values))});
  finding.fits = [values](const Mod& mod, llvm::StringRef word) {
    const Term& term = mod.knowledge.term(Name(word));
    return values->isException(word) || term.link || term.word ||
           (values->numbers + values->paths > 0 && mod.names->defines(Name(word)));
  };
  // The engine may know words that its own scripts never use, and so may the mod.
  finding.doubtful = mayBeVariable || values->words > 0 || !report.knowsAllNames() ||
                     report.knowledge.identifiers.contains(name) || statement.known == nullptr ||
                     statement.known->description.find(use.word) != std::string::npos;
}

void checkType(const Statement& statement, Report& report) {
  checkComparison(statement, report);
  forEachNameUse(statement, [&](const NameUse& use) { checkWord(statement, use, report); });
}

} // namespace

const Mistake mistake::kWrongType{&error::kWrongType, checkType};

} // namespace bsm::games
