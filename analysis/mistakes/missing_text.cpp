#include "analysis/mistakes/linter.h"
#include "analysis/mistakes/statements.h"

namespace bsm::games {
namespace {

Finding* reportText(llvm::StringRef key, SourceRange range, Report& report) {
  const std::optional<size_t> language = report.names.languageWithout(Name(key));
  if (!language)
    return nullptr;
  Finding& finding = report.addFor(key, range, "there is no {} text `{}`",
                                   report.mod.project.lint.languages[*language], key);
  finding.fits = [](const Mod& mod, llvm::StringRef word) { return !mod.names->languageWithout(Name(word)); };
  finding.doubtful = finding.mayBeElsewhere = !report.knowsAllNames() || !report.names.gameHasTexts();
  return &finding;
}

/// What an event shows is known without the game.
bool showsText(const Statement& statement, const Report& report) {
  const Statement* parent = statement.parent;
  return report.file->content == Content::Event && statement.term->is(Dialect::Trait::TextKey) && parent &&
         (!parent->parent || parent->term->is(Dialect::Trait::OptionBlock));
}

bool isHidden(const Statement& statement) {
  const Statement& top = topOf(statement);
  return llvm::any_of(top.children(), [](const Statement& key) {
    return key.term->is(Dialect::Trait::HiddenKey) && parseFlag(key.value) == true;
  });
}

void checkTexts(const Statement& statement, Report& report) {
  forEachNameUse(statement, [&](const NameUse& use) {
    // Words that are each used again and again are kinds of thing, which only happen to have texts.
    constexpr uint32_t kMostUsesOfAText = 8;
    const bool learnt =
        use.values && use.values->are == Values::Are::Texts &&
        (use.values->words <= kMostUsesOfAText * use.values->differentWords || statement.term->word);
    if ((!learnt && !showsText(statement, report)) || !report.names.languageWithout(Name(use.word)))
      return;
    // A plain word in quotes is shown as it is.
    const bool isLiteral =
        statement.node->kind == SyntaxKind::String && use.word.find_first_of("_.") == llvm::StringRef::npos;
    const bool gameDoesIt = learnt && report.knowledge.fromGame && use.values->isException(use.word);
    if (isPlainName(use.word) && !isLiteral && !gameDoesIt && !isHidden(statement) &&
        !report.names.defines(Name(use.word)))
      reportText(use.word, use.range, report);
  });
}

/// A definition's texts have keys of their own, so these are looked for after every edit.
void checkImpliedTexts(Report& report) {
  for (const NameIndex::File& file : report.names.files)
    for (const Mention& defined : file.names.mentions) {
      if (defined.is != Mention::Is::Definition || !defined.kind ||
          report.knowledge.defined.contains(defined.name))
        continue;
      const Kind& kind = report.knowledge.kinds[defined.kind];
      const llvm::StringRef name = report.text(defined.range).trim('"');
      for (const auto& [front, back] : isPlainName(name) ? kind.impliedTexts : decltype(kind.impliedTexts)())
        if (Finding* finding = reportText((front + name + back).str(), defined.range, report)) {
          finding->diagnostic.notes.push_back(
              {formatted("the game's definitions in {} have such a text", kind.folder)});
          break;
        }
    }
}

} // namespace

const DiagnosticKind kMissingTextKind{
    "missing-text", Severity::Warning, "A localisation key has no text.",
    R"(The player would see the key. bsm looks in English, and in each of `languages = { ... }` in `lint.bsm`.

In a game built on bsm that has a `localization` folder, the keys are each `title` and `desc`, and each
option's `name`. In a mod of an existing game, bsm learns from the game which keys name a text, and which
texts a definition implies, such as `NAME` and `NAME_desc`.

Needs: the game; without it, the key must be a near miss or start with one of the mod's `prefixes`.)"};

const Mistake mistake::kMissingText{&kMissingTextKind, checkTexts, checkImpliedTexts};

} // namespace bsm::games
