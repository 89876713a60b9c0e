#include "analysis/analyzer.h"
#include "frontend/ide/language.h"
#include "frontend/rules/rule_text.h"
#include "frontend/syntax/lexer.h"
#include "support/files.h"
#include "support/format.h"
#include "tests/unit/random_game.h"

#include <doctest/doctest.h>

#include <random>

using namespace bsm;
using test::GameFiles;

namespace {

/// Everything that a check gives, in a form that does not depend on ids.
std::string describe(const Workspace& workspace, Analyzer& analyzer) {
  std::string text;
  const auto place = [&](SourceRange range) {
    return range.file
               ? formatted("{}:{}-{}", workspace.sources()[range.file].relativePath, range.begin, range.end)
               : "";
  };
  analyzer.analyze(workspace);
  for (const Diagnostic& found :
       llvm::concat<const Diagnostic>(workspace.diagnostics(), analyzer.diagnostics())) {
    text += formatted("{} {} {} {}\n", place(found.range), found.kind->name, found.message, found.suggestion);
    for (const Note& note : found.notes)
      text += formatted("  {} {}\n", place(note.range), note.message);
  }
  const Program& program = workspace.program();
  for (const cost::EntryCost& line : analyzer.costs().entries())
    text += formatted("{} {} {} {}\n", program.rule(line.entry->rule).name, line.workPerRun(),
                      line.workPerDay().value_or(-1), line.membersBound.value_or(-1));
  const RuleText rules(program);
  for (const RuleId id : program.allRules()) {
    text += rules.of(id) + place(program.rule(id).range);
    forEachNode(program.rule(id), [&](const Node& node) { text += formatted(" {}", node.range.begin); });
    text += '\n';
  }
  return text;
}

/// What an editor is told of a file: its names, and the completions and hovers at places all through it.
std::string describeAnswers(Workspace& workspace, const std::string& path) {
  constexpr uint32_t kPlaces = 6;
  const FileId file = workspace.findFile(path);
  if (!file)
    return {};
  const std::unique_ptr<ide::Language> language = ide::Language::of(workspace);
  std::string text;
  for (const Occurrence& name : language->occurrencesIn(file))
    text += formatted("{} {} {}\n", name.range.begin, language->nounOf(name.symbol), name.symbol.name);
  const uint32_t size = workspace.sources()[file].text().size();
  for (uint32_t place = 1; place <= kPlaces; ++place) {
    const uint32_t offset = size * place / (kPlaces + 1);
    for (const Candidate& item : language->complete(file, offset).items)
      text += item.word + ' ';
    if (const std::optional<ide::Hover> hover = language->hover(file, offset))
      for (const ide::Paragraph& paragraph : llvm::concat<const ide::Paragraph>(hover->about, hover->scopes))
        for (const ide::Paragraph::Span& span : paragraph.spans)
          text += span.text;
    text += '\n';
  }
  return text;
}

/// Edits as people make them: a word half typed or swapped for another of the project's, a line dropped,
/// copied or moved.
class Editor {
public:
  Editor(uint64_t seed, GameFiles files) : random_(seed), original_(std::move(files)), files_(original_) {}

  /// Gives the path and the new text, which is nothing for a file that goes.
  std::pair<std::string, std::optional<std::string>> edit() {
    const std::string path = anyPath();
    std::string& text = files_[path];
    switch (random_() % 9) {
    case 0: return {path, text = original_[path]};
    case 1: return {path, text.erase(anyLine(text).data() - text.data(), 1 + random_() % 30)};
    case 2:
      return {path, text.insert(anyLine(text).data() - text.data(), std::string(anyLine(files_[anyPath()])))};
    case 3:
      return {path.substr(0, path.rfind('/')) + "/new.txt",
              random_() % 2 ? std::optional(text) : std::nullopt};
    case 4: return {path, text.insert(anyWord(text).end, "_zeb")};
    default: {
      const Token word = anyWord(text);
      const std::string other = files_[random_() % 2 ? path : anyPath()];
      const Token replacement = anyWord(other);
      return {path, text.replace(word.begin, word.end - word.begin, other, replacement.begin,
                                 replacement.end - replacement.begin)};
    }
    }
  }

private:
  std::string anyPath() {
    while (true)
      if (const std::string& path = std::next(files_.begin(), random_() % files_.size())->first;
          path.contains('/') && (!path.starts_with("s") || random_() % 4 == 0))
        return path;
  }

  std::string_view anyLine(std::string_view text) {
    const size_t begin = text.rfind('\n', random_() % (text.size() + 1)) + 1;
    return text.substr(begin, text.substr(begin).find('\n') + 1);
  }

  Token anyWord(const std::string& text) {
    std::vector<Token> words(1);
    Lexer lexer(text);
    for (Token token = lexer.next(); token.kind != TokenKind::End; token = lexer.next())
      if (token.kind == TokenKind::Word)
        words.push_back(token);
    return words[random_() % words.size()];
  }

  std::mt19937_64 random_;
  GameFiles original_;
  GameFiles files_;
};

void checkEditsAgainstCleanChecks(uint64_t seed, const GameFiles& files, const std::string& game) {
  const test::GameFolder folder(files);
  const ProjectOptions options{.path = folder.path, .game = game};
  Workspace edited(options);
  Analyzer analyzer;
  edited.check();
  Editor editor(seed, files);
  std::map<std::string, std::optional<std::string>> overlays;
  for (int step = 0; step < 40; ++step) {
    const auto [path, text] = editor.edit();
    edited.setOverlay(joinPath(folder.path, path), overlays[path] = text);
    edited.check();
    // It comes first, since asking must change nothing.
    const std::string answers = describeAnswers(edited, joinPath(folder.path, path));

    Workspace clean(options);
    for (const auto& [overlaid, overlay] : overlays)
      clean.setOverlay(joinPath(folder.path, overlaid), overlay);
    clean.check();
    Analyzer cleanAnalyzer;
    INFO("seed ", seed, ", step ", step, ", ", path);
    REQUIRE(describe(edited, analyzer) == describe(clean, cleanAnalyzer));
    REQUIRE(answers == describeAnswers(clean, joinPath(folder.path, path)));
  }
}

std::map<std::string, uint64_t> stampsAfterCheck(Workspace& workspace) {
  workspace.check();
  std::map<std::string, uint64_t> byName;
  for (const RuleId id : workspace.program().calleesFirst)
    byName[std::string(workspace.program().rule(id).name)] += workspace.program().rule(id).stamp;
  return byName;
}

const GameFiles kSavedNames{
    {"effects/saved.bsm",
     "mark = { save_scope_as = $NAME|mark$ }\nuse = { scope:mark = { log = a } mark = yes }\n"
     "ping = { pong = yes }\npong = { use = yes }\n"},
    {"events/saved.bsm",
     "saved.1 = { scope = country every = 9 immediate = { mark = yes trigger_event = saved.2 } }\n"
     "saved.2 = { immediate = { use = yes scope:other = { mark = { NAME = third } } } }\n"
     "saved.4 = { scope = province every = 7 immediate = { mark = yes trigger_event = saved.5 use = yes } }\n"
     "saved.5 = { scope = province immediate = { owner = { mark = yes } trigger_event = { id = saved.2 days "
     "= 1 } } }\n"
     "saved.3 = { scope = province on = { tick } immediate = { mark = { NAME = other } ping = yes } }\n"},
    {"actions/saved.bsm", "tick = { scope = province every = 5 }\n"},
};

const GameFiles kOpenMod{
    {"common/on_actions/a.txt", "on_monthly_pulse_state = { on_actions = { mine } }\n"
                                "mine = { effect = { survey = { KIND = state } } events = { e.1 } }\n"},
    {"common/on_actions/b.txt", "mine = { random_events = { 10 = e.2 90 = 0 } }\n"},
    {"common/scripted_effects/e.txt",
     "survey = { every_$KIND$ = { limit = { big = yes } again = yes } }\n"
     "again = { set_variable = { name = n value = worth } survey = { KIND = thing } }\n"},
    {"common/scripted_triggers/t.txt",
     "big = { any_scope_pop = { x > worth } }\nfrench = { c:FRA ?= this }\n"},
    {"common/script_values/v.txt", "worth = { every_country = { add = 1 } }\nflat = 5\n"},
    {"common/decisions/d.txt",
     "d = { is_shown = { french = yes } possible = { any_state = { big = yes } } }\n"},
    {"events/e.txt", "scripted_trigger big = { any_character = { x = flat } }\n"
                     "e.1 = { trigger = { big = yes } option = { trigger_event = { id = e.2 days = 3 } } }\n"
                     "e.2 = { type = country_event immediate = { again = yes } }\n"},
};

/// What a rule costs here rests on other files than those that it calls: on who sets its flags, and on
/// whether the event that it fires is a pulse. Laws are not among the rules, and contest their names.
const GameFiles kDistantCauses{
    {"common/on_actions/a.txt",
     "on_monthly_pulse_country = { effect = {\n"
     "if = { limit = { has_variable = chosen } every_state = { x = y } }\n"
     "if = { limit = { NOT = { has_variable = done } } set_variable = done every_country = { x = y } }\n"
     "trigger_event = { id = e.1 days = 5 } } }\n"},
    {"common/decisions/d.txt", "d = { when_taken = {\nset_variable = chosen\nremove_variable = done\n} }\n"},
    {"events/e.txt", "e.1 = { type = country_event immediate = { every_state = { x = y }\n"
                     "trigger_event = { id = e.1 days = 9 }\n} }\n"},
    {"common/laws/a.txt", "law_a = { x = 1 }\nlaw_b = { x = 1 }\nlaw_a = { x = 2 }\n"},
    {"common/laws/b.txt", "law_b = { x = 3 }\nREPLACE:law_c = { x = 4 }\n"},
};

} // namespace

TEST_CASE("after each edit of a game, checking again gives what a clean check does") {
  for (uint64_t seed = 0; seed < 12; ++seed) {
    GameFiles files = test::randomGame(seed, {.provinces = 4, .groups = 4});
    files.insert(kSavedNames.begin(), kSavedNames.end());
    checkEditsAgainstCleanChecks(seed, files, "");
  }
}

TEST_CASE("after each edit among saved names, checking again gives what a clean check does") {
  GameFiles files{{"project.bsm", "name = \"Saved\""},
                  {"schema/world.bsm", "country = { fields = { capital = province } }\n"
                                       "province = { fields = { owner = country } }"},
                  {"events/chain.bsm", "chain.1 = { scope = country every = 3 immediate = { scope:mark = { "
                                       "save_scope_as = other } log = a } }\n"
                                       "chain.2 = { scope = province every = 3 immediate = { "
                                       "scope:third.owner = { mark = yes } log = b } }\n"}};
  files.insert(kSavedNames.begin(), kSavedNames.end());
  for (uint64_t seed = 0; seed < 40; ++seed)
    checkEditsAgainstCleanChecks(seed, files, "");
}

TEST_CASE("after each edit of a mod for an existing game, checking again gives what a clean check does") {
  for (const GameFiles& mod : {kOpenMod, kDistantCauses})
    for (uint64_t seed = 0; seed < 12; ++seed)
      checkEditsAgainstCleanChecks(seed, mod, "vic3");
}

TEST_CASE("an edit rechecks no other file, though a saved name has two types") {
  GameFiles files = test::randomGame(0, {.provinces = 4, .groups = 4});
  files.insert(kSavedNames.begin(), kSavedNames.end());
  files["hooks/typed.bsm"] = "typed = { effect = { log = a } }";
  const test::GameFolder folder(files);
  Workspace workspace({.path = folder.path});
  std::map<std::string, uint64_t> before = stampsAfterCheck(workspace);
  workspace.setOverlay(joinPath(folder.path, "hooks/typed.bsm"), "typed = { effect = { log = b } }");
  std::map<std::string, uint64_t> after = stampsAfterCheck(workspace);
  CHECK(after.extract("typed").mapped() != before.extract("typed").mapped());
  CHECK(after.contains("saved.5"));
  CHECK(after == before);
}

TEST_CASE("an edit that leaves a rule's summary alone does not recheck its callers") {
  const test::GameFolder folder(kOpenMod);
  Workspace workspace({.path = folder.path, .game = "vic3"});
  auto before = stampsAfterCheck(workspace);
  workspace.setOverlay(joinPath(folder.path, "common/script_values/v.txt"),
                       "worth = { every_state = { add = 2 } }\nflat = 5");
  auto after = stampsAfterCheck(workspace);
  CHECK(after["worth"] != before["worth"]);
  CHECK(after["big"] == before["big"]);
  CHECK(after["d"] == before["d"]);
}
