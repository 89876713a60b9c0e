#pragma once

// What is known of a game: from its profile, from its logs, and from what its own files do.

#include "frontend/games/knowledge/name.h"
#include "frontend/games/knowledge/pattern.h"
#include "frontend/games/knowledge/scopes.h"
#include "frontend/profile/profile.h"

#include <deque>

namespace bsm::games {

/// What a block holds, besides the keys of its Shape.
enum class Holds : uint8_t { Triggers, Value, Effects, Modifiers, Data };

constexpr bool isScript(Holds holds) { return holds != Holds::Modifiers && holds != Holds::Data; }

/// Whether all the games spell it alike, as they do `AND` and `add`, and no profile has to name it.
constexpr bool isCommonWord(Keyword keyword) { return keyword < Keyword::Group; }

using KindId = Id<struct KindTag>;
struct Shape;

/// What a key is given, other than blocks.
struct Values {
  uint32_t numbers = 0;
  uint32_t flags = 0;
  /// Scopes, and values that are computed.
  uint32_t paths = 0;
  uint32_t words = 0;
  uint32_t differentWords = 0;

  enum class Are : uint8_t { Free, Names, Texts, Files, Choices };
  /// What the words are.
  Are are = Are::Free;
  /// For Names: the kinds that they are of, the usual one first.
  llvm::SmallVector<KindId, 1> kinds;
  /// The names are all keys of texts too, so they may be meant as those.
  bool alsoTexts = false;
  /// The words that `are` does not explain, or all of the Choices, sorted.
  std::vector<std::string> exceptions;

  bool isException(llvm::StringRef word) const {
    return llvm::any_of(exceptions, [&](llvm::StringRef known) { return known.equals_insensitive(word); });
  }
};

/// Counts the different things of a sequence in which equal ones stand together.
struct Tally {
  uint32_t count = 0;
  uint32_t last = UINT32_MAX;

  void add(uint32_t thing) { count += std::exchange(last, thing) == thing ? 0 : 1; }
};

/// A trigger, effect, link or modifier, or a key of one Shape.
struct Key {
  /// A key that is a number is `0`, a bare value is empty, and Shape::others is `*`.
  std::string name;
  /// It is in the game's logs, or the profile.
  bool documented = false;
  /// From the logs.
  std::string description;
  /// The identifiers in that, sorted. A names file has these alone.
  std::vector<Name> describedWith;
  /// Where it may stand.
  Scopes scopes = kAnyScope;
  /// What a link or an iterator leads to, or what a statement takes. For a definition's block of script, the
  /// scope that its statements show it to have.
  Scopes targets = kAnyScope;
  /// A trigger that gives a number.
  bool compares = false;

  // From the files that were learnt.
  uint32_t uses = 0;
  /// The blocks of its Shape that have it, and the files.
  Tally holders;
  Tally files;
  /// Of its blocks; null if it never has one.
  Shape* shape = nullptr;
  Values values;
  /// For Shape::others: what the keys are, unless they define names.
  Values names;
  /// The kind of name that each use defines: by its key for Shape::others, and otherwise by its value.
  KindId defines;
};

/// What the blocks at one place hold: the options of events, or the arguments of `add_modifier`.
struct Shape {
  enum class Sort : uint8_t {
    /// Part of a kind of definition.
    Definition,
    /// The arguments of a statement, or part of them.
    Arguments,
    /// A statement that runs its other entries, such as an iterator.
    Control,
    /// Statements and nothing else.
    Plain,
    /// Nothing is known of this place, so `holds` is a guess from one block's own words.
    Guessed,
  };
  Sort sort = Sort::Definition;
  Holds holds = Holds::Data;
  /// For messages: `option`, or a folder.
  std::string label;
  NameMap<Key*> keys = NameMap<Key*>();
  /// Stands for every other key, where keys are names that authors choose.
  Key* others = nullptr;

  uint32_t blocks = 0;
  Tally files;
  /// The chance that one more file has a key here that none has had: the keys of just one file, for each
  /// file.
  double novelty = 1;
};

/// Names that are defined in one way: the laws, or the ids of focuses.
struct Kind {
  /// "common/laws".
  std::string folder;
  uint32_t count = 0;
  /// What stands before and after a name in the key of each text that it must have: `X`, `X_desc`.
  std::vector<std::pair<std::string, std::string>> impliedTexts;
};

/// All that one word can be.
struct Term {
  /// Its meaning in the profile.
  const Word* word = nullptr;
  Key* trigger = nullptr;
  Key* effect = nullptr;
  Key* modifier = nullptr;
  Key* link = nullptr;
  /// A link that is written `word:name`.
  Key* prefix = nullptr;
  /// What the profile's dialect says of it; see Dialect::Trait.
  uint32_t traits = 0;

  /// A value's iterators are the effects'.
  Key* statement(Holds holds) const { return holds == Holds::Triggers ? trigger : effect; }
  bool is(Dialect::Trait trait) const { return (traits >> static_cast<unsigned>(trait) & 1U) != 0; }
};

/// One folder of script, with those beneath it unless they hold other kinds of definition.
struct Folder {
  std::string path;
  /// Of a whole file.
  Shape* shape = nullptr;
};

class Knowledge {
public:
  /// All but what files teach. The profile must outlive it.
  explicit Knowledge(const Profile& game);
  Knowledge(const Knowledge&) = delete;

  /// An empty term for a word that is not known.
  const Term& term(Name name) const {
    static constexpr Term kNothing;
    const auto found = terms.find(name);
    return found == terms.end() ? kNothing : *found->second;
  }
  /// The folder that a file's path from the game's root is in; null if nothing was learnt there.
  const Folder* folderOf(llvm::StringRef path) const;
  /// None unless the engine runs the on_action, and the profile or the logs say on what.
  Scopes scopeOfAction(llvm::StringRef name) const;
  /// Whether the game is known to accept it. What only the mod itself has taught may be its mistake.
  bool trusts(const Key* key) const { return key && (key->documented || (fromGame && key->uses > 0)); }

  struct OutlinedRule;
  /// Null unless a names file has only the outline of this rule.
  const OutlinedRule* outlinedRule(FileId file, llvm::StringRef name) const;

  Term& addTerm(llvm::StringRef word);
  Key* addKey(llvm::StringRef name);
  Shape* addShape(Shape::Sort sort, Holds holds, llvm::StringRef label);

  const Profile& profile;
  ScopeKinds scopeKinds;
  /// The kinds that the logs tell apart. Nothing is held against a scope of another kind.
  Scopes documentedScopes;
  /// The kind of a number.
  Scopes valueScope;
  NameMap<Term*> terms;
  /// The scope of each on_action that the engine runs, by the logs.
  NameMap<Scopes> actions;
  /// There is a full set of logs, so a trigger or effect that they lack is not the engine's.
  bool hasLogs = false;
  bool hasModifierLog = false;

  /// Shapes that serve everywhere, by Holds.
  std::array<Shape*, 3> plain{};
  std::array<Shape*, 3> iterators{};
  /// The blocks of a `switch` or a `random_list`.
  std::array<Shape*, 3> cases{};
  std::array<Shape*, 5> guessed{};

  /// What follows was learnt from the game, and not from the mod for want of it.
  bool fromGame = false;
  /// By path, in lower case.
  llvm::StringMap<Folder> folders;
  IdVector<KindId, Kind> kinds;
  struct Defined {
    KindId kind;
    FileId file;
  };
  /// The names that the game defines.
  NameMap<llvm::SmallVector<Defined, 1>> defined;
  /// The identifiers in the game's scripts, and the saved scopes that its logs list.
  NameSet identifiers;
  /// The pieces of those between `_`.
  NameSet syllables;
  /// The words that the game's scripted rules make of their arguments.
  std::vector<Pattern> patterns;

  /// What the outline of a scripted trigger, effect or value in a names file does not show.
  struct OutlinedRule {
    /// Where it can run, and a word in it that says so.
    Scopes scopes = kAnyScope;
    std::string because;
    /// It has an iterator, or what it calls has.
    bool scans = false;
  };
  /// The same of a file.
  struct Outlined {
    /// The keys of a localisation file.
    std::vector<Name> texts;
    NameMap<OutlinedRule> rules;
  };
  llvm::DenseMap<FileId, Outlined> outlined;

  std::deque<Key> keys;
  std::deque<Shape> shapes;

private:
  void addProfile();
  void addLogs(const ScriptDocs& logs);

  std::deque<Term> allTerms_;
};

inline Shape* of(llvm::ArrayRef<Shape*> byHolds, Holds holds) { return byHolds[static_cast<size_t>(holds)]; }

} // namespace bsm::games
