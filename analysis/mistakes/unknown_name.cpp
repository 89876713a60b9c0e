#include "analysis/mistakes/ownership.h"
#include "analysis/mistakes/statements.h"

namespace bsm::games {
namespace {

/// The name is surely missing if the whole game is loaded, and may be the game's if it is not.
void weighByWhatIsLoaded(Finding& finding, bool ownsFolder, const Report& report) {
  finding.doubtful = finding.mayBeElsewhere = !report.knowsAllNames() && !ownsFolder;
  if (!finding.doubtful || isOwned(finding.word, report.mod))
    finding.diagnostic.severity = Severity::Error;
}

void checkDefined(const Statement& statement, llvm::StringRef name, SourceRange range, Content content,
                  std::string_view noun, Report& report) {
  const FileId file = statement.tree().file;
  if (!isPlainName(name) || isNumeric(name) || report.mod.definitions.find(name, content, file) ||
      report.names.defines(Name(name)))
    return;
  Finding& finding =
      report.addFor(name, rangeOfPart(statement, name, range), "there is no {} `{}`", noun, name);
  finding.fits = [content, file](const Mod& mod, llvm::StringRef word) {
    return static_cast<bool>(mod.definitions.find(word, content, file));
  };
  const std::vector<Profile::Folder>& folders = report.knowledge.profile.folders;
  const auto folder = std::ranges::find(folders, content, &Profile::Folder::content);
  weighByWhatIsLoaded(finding, folder != folders.end() && report.mod.project.replaces(folder->path), report);
}

bool definesConstant(const Constants& constants, llvm::StringRef word) {
  const Constants::Result result = constants.lookUp(word.drop_front(), UINT32_MAX);
  const auto* fault = std::get_if<Constants::Fault>(&result);
  return !fault || fault->kind != &error::kUnknownName;
}

void checkConstant(const Statement& statement, Report& report) {
  const llvm::StringRef name = statement.value;
  if (!statement.valueUnresolved || !name.starts_with("@") || !isPlainName(name.drop_front()) ||
      report.mod.shared.constants.contains(Name(name)))
    return;
  // An inline script sees the constants of the file that puts it in.
  for (const Reading* reading = statement.reading; reading; reading = reading->includer)
    if (report.expansion || definesConstant(reading->file.constants, name))
      return;
  const bool shared = !report.dialect.sharedConstants.empty();
  Finding& finding = report.addFor(name, statement.valueRange(), "{} `{}`",
                                   shared ? "there is no constant" : "this file defines no constant", name);
  finding.fits = [own = &statement.reading->file.tree](const Mod& mod, llvm::StringRef word) {
    constexpr size_t kMostSearched = 100;
    return mod.shared.constants.contains(Name(word)) ||
           llvm::any_of(llvm::ArrayRef(own->constants).take_front(kMostSearched),
                        [&](uint32_t at) { return word == llvm::StringRef(own->key(own->nodes[at])); });
  };
  weighByWhatIsLoaded(finding, !shared, report);
}

void checkInlineScript(const Statement& statement, Report& report) {
  const Statement* script = statement.isBlock() ? statement.find("script") : &statement;
  if (!script || script->valueUnresolved || script->value.empty() ||
      report.mod.shared.scripts.contains(Name(script->value)))
    return;
  Finding& finding =
      report.addFor(script->value, script->valueRange(), "there is no inline script `{}`", script->value);
  finding.fits = [](const Mod& mod, llvm::StringRef word) { return mod.shared.scripts.contains(Name(word)); };
  weighByWhatIsLoaded(finding, false, report);
}

/// A folder may define its names in several ways, such as `focus` and `joint_focus`, and a key may take them
/// all.
bool isInFolder(Name name, llvm::StringRef folder, const Report& report) {
  return llvm::any_of(report.knowledge.kinds.ids(), [&](KindId kind) {
    return report.knowledge.kinds[kind].folder == folder && report.names.defines(name, kind);
  });
}

void checkKeyOfFolder(const Statement& statement, const NameUse& use, Report& report) {
  const Values* values = use.values;
  const Name name(use.word);
  const bool fromGame = report.knowledge.fromGame;
  if (!values || values->are != Values::Are::Names || !isPlainName(use.word) ||
      report.names.defines(name, values->kinds) || (fromGame && values->isException(use.word)) ||
      (values->alsoTexts && (values->differentWords < 20 || statement.term->is(Dialect::Trait::TextKey)) &&
       !report.names.languageWithout(name)))
    return;
  const std::string& folder = report.knowledge.kinds[values->kinds.front()].folder;
  const bool elsewhere = report.names.defines(name);
  if (elsewhere && isInFolder(name, folder, report))
    return;
  // The game has the word, so it may define it in a way that was not learnt.
  if (fromGame && !elsewhere && !report.knowledge.defined.contains(name) &&
      report.knowledge.identifiers.contains(name))
    return;
  // A key that takes scopes and numbers too may take a variable, or some other kind of name.
  const bool takesMore = values->paths + values->numbers > 0 && report.dialect.bareVariables;
  if (statement.is == Meaning::Is::Named && use.values == &statement.known->names && statement.isBlock() &&
      elsewhere)
    return;
  Finding& finding = report.addFor(use.word, use.range, "`{}` is not in {}", use.word, folder);
  finding.fits = [values](const Mod& mod, llvm::StringRef word) {
    return mod.names->defines(Name(word), values->kinds);
  };
  finding.mayBeMade = report.dialect.bareVariables;
  finding.wellKnown = isWellKnown(values->words, report);
  weighByWhatIsLoaded(
      finding, report.mod.project.replaces(folder) && values->exceptions.size() * 30 < values->differentWords,
      report);
  finding.doubtful |= takesMore || (elsewhere && values->differentWords < 20);
  finding.mayBeElsewhere &=
      !takesMore && !elsewhere && values->exceptions.size() * 30 < values->differentWords;
  if (!fromGame || elsewhere || takesMore || values->differentWords < 20 || !values->exceptions.empty())
    finding.diagnostic.severity = Severity::Warning;
  if (fromGame)
    finding.diagnostic.notes.push_back(
        {formatted("{} of the game's {} uses of `{}` name something there",
                   values->exceptions.empty() ? "all" : "nearly all", values->words, use.place)});
}

void checkNames(const Statement& statement, Report& report) {
  checkConstant(statement, report);
  if (statement.keyword() == Keyword::Include)
    return checkInlineScript(statement, report);
  if (const Statement* id = firedEvent(statement, report))
    return checkDefined(*id, id->value, id->valueRange(), Content::Event, "event", report);
  for (const auto& [path, range] :
       {std::pair(statement.keyPath, statement.keyRange()), {statement.valuePath, statement.valueRange()}})
    if (!path.empty() && path.back().is == Step::Is::ScriptValue && !path.back().scriptValue)
      checkDefined(statement, path.back().data.split('|').first, range, Content::Formula, "script value",
                   report);
  forEachNameUse(statement, [&](const NameUse& use) { checkKeyOfFolder(statement, use, report); });
}

} // namespace

const Mistake mistake::kUnknownName{&error::kUnknownName, checkNames};

} // namespace bsm::games
