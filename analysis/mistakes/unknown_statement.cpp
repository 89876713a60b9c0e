#include "analysis/mistakes/near_miss.h"
#include "analysis/mistakes/ownership.h"
#include "analysis/mistakes/statements.h"

namespace bsm::games {
namespace {

void checkStatement(const Statement& statement, Report& report) {
  const Knowledge& knowledge = report.knowledge;
  // Only a call or the logs can show a word to be wrong that the mod uses again and again.
  const bool beyondDoubt = statement.known && statement.known->uses > kMostSlips &&
                           !parseFlag(statement.value) && !statement.isBlock() &&
                           (!knowledge.hasLogs || statement.is == Meaning::Is::Field);
  if (!isStrangeStatement(statement, knowledge) || beyondDoubt || statement.term->word ||
      otherRoleOf(statement, report) || report.names.defines(Name(statement.key)))
    return;
  const bool iterates = statement.is == Meaning::Is::Iterator;
  if (iterates && report.names.defines(Name(statement.key.split('_').second)))
    return;
  const Holds role = iterates ? statement.shape->holds : statement.role;
  const Content content = role == Holds::Triggers ? Content::Condition : Content::Effect;
  const bool isLoneWord = parseFlag(statement.value) && !statement.key.contains('_');
  const bool mayBeCall =
      !isLoneWord && (statement.isBlock() || parseFlag(statement.value) || statement.valueUnresolved);
  const bool comparesNumbers =
      role == Holds::Triggers && !isLoneWord &&
      (statement.valuePath.empty() || (statement.valuePath.back().to->kinds & knowledge.valueScope).any());
  Finding& finding = report.addFor(statement.key, statement.keyRange(), "there is no {} `{}`",
                                   iterates ? "iterator" : nounOf(role), statement.key);
  finding.fits = [role, content, holder = statement.holder,
                  file = statement.tree().file](const Mod& mod, llvm::StringRef word) {
    const Term& term = mod.knowledge.term(Name(word));
    return term.word || term.link || isUsual(term.statement(role), mod.knowledge) ||
           isUsual(holder->keys.lookup(Name(word)), mod.knowledge) ||
           mod.definitions.find(word, content, file);
  };
  // Without the game, a call may be of one of its scripted rules, and a comparison of one of its values.
  const bool isPlain = statement.holder->sort == Shape::Sort::Plain && hasCertainRole(statement, knowledge);
  const bool mayBeScope = statement.isBlock() && !iterates && report.dialect.bareVariables;
  const bool sure = report.knowsAllNames() ? isSettled(*statement.holder) && !mayBeScope
                                           : isPlain && !mayBeCall && !comparesNumbers;
  // Without the logs, a word may be one that the engine has and the game never uses, but not if it starts as
  // none of the game's words does.
  constexpr size_t kSyllablesOfAGame = 5000;
  const bool foreign = knowledge.syllables.size() >= kSyllablesOfAGame &&
                       !knowledge.syllables.contains(Name(statement.key.split('_').first));
  finding.doubtful = !sure || !(knowledge.hasLogs || foreign);
  finding.mayBeElsewhere = isPlain && !mayBeScope;
  finding.wellKnown = knowledge.hasLogs && isWellKnown(statement.holder->blocks, report);
  finding.byLogs = !finding.doubtful && !foreign && !parseFlag(statement.value);
  finding.onlyIfRare = !isPlain && !parseFlag(statement.value);
  if (isPlain && (finding.doubtful ? isOwned(statement.key, report.mod) : report.knowsAllNames()))
    finding.diagnostic.severity = Severity::Error;
}

/// The games make modifiers of their definitions: `building_NAME_throughput_add`.
bool isMadeOfDefinition(llvm::StringRef word, const Report& report) {
  const bool logsLackSome = report.dialect.bareVariables;
  for (llvm::StringRef from = word; !from.empty(); from = from.split('_').second)
    for (llvm::StringRef part = from;; part = part.rsplit('_').first) {
      if (logsLackSome ? report.names.defines(Name(part)) : report.names.modDefines(Name(part)))
        return true;
      if (!part.contains('_'))
        break;
    }
  return false;
}

void checkModifier(const Statement& statement, Report& report) {
  const Knowledge& knowledge = report.knowledge;
  if (statement.role != Holds::Modifiers || statement.keyUnresolved || !isNumeric(statement.value) ||
      !isPlainName(statement.key) || isNumeric(statement.key) ||
      (knowledge.hasModifierLog ? knowledge.trusts(statement.known) : isUsual(statement.known, knowledge)) ||
      knowledge.identifiers.contains(Name(statement.key)))
    return;
  Finding& finding =
      report.addFor(statement.key, statement.keyRange(), "there is no modifier `{}`", statement.key);
  finding.fits = [](const Mod& mod, llvm::StringRef word) {
    return isUsual(mod.knowledge.term(Name(word)).modifier, mod.knowledge) ||
           mod.names->modDefines(Name(word));
  };
  if (report.names.defines(Name(statement.key)))
    finding.fits = nullptr;
  finding.doubtful =
      !knowledge.hasModifierLog || !finding.fits || statement.holder->sort == Shape::Sort::Guessed ||
      (report.dialect.bareVariables && !knowledge.fromGame) || isMadeOfDefinition(statement.key, report);
  finding.byLogs = !finding.doubtful;
  finding.wellKnown = finding.fits && isWellKnown(statement.holder->blocks, report);
  if (!finding.doubtful && report.knowsAllNames() && isSettled(*statement.holder))
    finding.diagnostic.severity = Severity::Error;
}

void checkLinks(const Statement& statement, std::span<const Step> path, SourceRange whole, Report& report) {
  for (const Step& step : path) {
    const llvm::StringRef word = step.text.split(':').first;
    // A link that takes a name may be called instead: `"relations(root)"`.
    const bool called = isUsual(report.knowledge.term(Name(word)).prefix, report.knowledge);
    const bool strange = (step.is == Step::Is::Unknown && !called) ||
                         (step.is == Step::Is::Prefixed && !isUsual(step.known, report.knowledge));
    // Without the logs, bsm knows few links.
    if (!strange || (!report.knowledge.hasLogs && step.data.empty()) || !isPlainName(word) ||
        !llvm::isAlpha(word[0]) ||
        (step.data.empty() &&
         (report.names.defines(Name(word)) || report.knowledge.identifiers.contains(Name(word)))))
      continue;
    Finding& finding =
        report.addFor(word, rangeOfPart(statement, word, whole), "there is no link or value `{}`", word);
    finding.fits = [file = statement.tree().file](const Mod& mod, llvm::StringRef meant) {
      const Term& term = mod.knowledge.term(Name(meant));
      return term.link || isUsual(term.prefix, mod.knowledge) || term.word || term.traits != 0 ||
             mod.knowledge.trusts(term.trigger) || mod.definitions.find(meant, Content::Formula, file);
    };
    finding.doubtful = !report.knowsAllNames() || !report.knowledge.hasLogs || report.dialect.bareVariables ||
                       !isScript(statement.role) || statement.is == Meaning::Is::Field;
    finding.byLogs = !finding.doubtful;
    if (!finding.doubtful)
      finding.diagnostic.severity = Severity::Error;
    return;
  }
}

void checkWords(const Statement& statement, Report& report) {
  checkStatement(statement, report);
  checkModifier(statement, report);
  checkLinks(statement, statement.keyPath, statement.keyRange(), report);
  if (hasOperand(statement))
    checkLinks(statement, statement.valuePath, statement.valueRange(), report);
}

} // namespace

const Mistake mistake::kUnknownStatement{&error::kUnknownName, checkWords};

} // namespace bsm::games
