#include "analysis/analyzer.h"
#include "frontend/errors.h"
#include "tests/unit/dice.h"
#include "tests/unit/game_folder.h"

#include <doctest/doctest.h>

#include <array>

namespace bsm::test {
namespace {

/// A game whose folders, keys and names are all made up, so that whatever bsm knows of it is learnt.
class MadeUpGame {
public:
  explicit MadeUpGame(uint64_t seed) : dice_(seed) {
    for (Folder& folder : folders_) {
      folder = {newWord(), newWord(), newWord()};
      for (size_t count = 0; count < kGameNames + kModNames; ++count)
        folder.names.push_back(newWord());
    }
    for (const Folder& folder : folders_)
      for (size_t at = 0; at < folder.names.size(); ++at) {
        const bool own = at >= kGameNames;
        used_ = own ? folder.names.size() : kGameNames;
        files[join({own ? "mod" : "game", "/common/", folder.path, own ? "/own" : "/",
                    own ? "" : std::to_string(at), ".txt"})] += definition(folder.names[at], at);
      }
  }

  /// Puts a word that is defined nowhere, or two swapped letters, in one of the mod's uses of a name.
  std::string plantMistake() {
    std::string& text = files["mod/common/" + folders_[dice_.below(folders_.size())].path + "/own.txt"];
    const size_t at = text.find(" =  ", dice_.below(text.size() / 2)) + 4;
    const size_t size = text.find(' ', at) - at;
    std::string wrong = newWord();
    if (dice_.oneIn(2)) {
      wrong = text.substr(at, size);
      std::swap(wrong[1], wrong[2]);
    }
    text.replace(at, size, wrong);
    return wrong;
  }

  GameFiles files;

private:
  static constexpr size_t kGameNames = 24;
  static constexpr size_t kModNames = 4;

  struct Folder {
    std::string path;
    /// The key of a definition, and the trigger, that name one of this folder.
    std::string key;
    std::string trigger;
    Words names;
  };

  std::string newWord() {
    std::string word;
    for (size_t count = 0; count < 5; ++count)
      word +=
          join({dice_.word({"b", "d", "k", "l", "m", "r", "t", "z"}), dice_.word({"a", "e", "i", "o", "u"})});
    return word;
  }

  /// Two spaces mark a use of a name.
  std::string use(const std::string& key, const Folder& folder, size_t turn) const {
    return join({key, " =  ", folder.names[turn % used_], " "});
  }

  std::string definition(const std::string& name, size_t turn) {
    std::string keys;
    std::string tests;
    for (const Folder& folder : folders_) {
      keys += use(folder.key, folder, turn);
      tests += use(folder.trigger, folder, turn + 1);
    }
    return join(
        {name, " = {\n", keys, "\nneeds = { ", dice_.word({"OR", "AND", "NOR"}), " = { ", tests, "} }\n}\n"});
  }

  Dice dice_;
  std::array<Folder, 3> folders_;
  size_t used_ = 0;
};

/// The text that each unknown name marks, and the rule of any other finding about script.
Words findingsIn(const GameFiles& files) {
  const GameFolder folder(files);
  Workspace workspace({.path = folder.path + "/mod", .game = "vic3", .bases = {folder.path + "/game"}});
  workspace.check();
  Analyzer analyzer;
  analyzer.analyze(workspace);
  Words findings;
  for (const Diagnostic& found : analyzer.diagnostics())
    if (found.kind->name != "encoding")
      findings.emplace_back(found.kind == &error::kUnknownName ? workspace.sources().text(found.range)
                                                               : found.kind->name);
  return findings;
}

} // namespace

TEST_CASE("a mod that does as its game does is clean, and a name that is absent is found") {
  for (uint64_t seed = 0; seed < 20; ++seed) {
    CAPTURE(seed);
    MadeUpGame game(seed);
    CHECK(findingsIn(game.files) == Words());
    const std::string wrong = game.plantMistake();
    CHECK(findingsIn(game.files) == Words{wrong});
  }
}

} // namespace bsm::test
