#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace bsm {

class EntryReader;
class KeyedBlock;

/// What a game's script does that neither its logs nor its files can teach. docs/profiles.md has the keys.
struct Dialect {
  /// What a word can be.
  enum class Trait : uint8_t {
    /// A key whose block holds effects and nothing else, or effects among other keys.
    EffectBlock,
    OptionBlock,
    /// A key that stands among the steps of a value.
    ValueKey,
    /// A key whose value names its definition.
    IdKey,
    /// In a statement that Reads, the key that gives the name.
    NameKey,
    /// A key of an event or its option that names a text, and one that says that no text is shown.
    TextKey,
    HiddenKey,
    /// A key of a definition whose value may name its scope.
    ScopeKey,
    /// A trigger that asks what kind the scope is.
    ScopeTest,
    /// A word for a scope that is not followed.
    OtherScope,
    /// What stands before the `:` of a saved scope, a variable, or a script value.
    SavedPrefix,
    VariablePrefix,
    ValuePrefix,
    /// A statement that reads or removes a variable, flag or list.
    Reads,
    /// A statement whose block is text with holes in it.
    Template,
    /// What makes a definition local to its file.
    LocalTrigger,
    LocalEffect,
  };
  /// A word may hold one `*`, and then stands for all that the logs or the profile have of that form.
  std::vector<std::pair<std::string, Trait>> words;

  /// The folder whose `@constants` hold in all files.
  std::string sharedConstants;
  /// The key that declares the first part of events' ids.
  std::string eventNamespace;
  /// The kinds of scope that a number and a three-letter tag name, if they do.
  std::string numberScope;
  std::string tagScope;
  /// For a type of event, a kind of scope whose statements work in it besides its own.
  std::map<std::string, std::string> secondScopes;
  bool elseInsideIf = false;
  /// `NOT` round several triggers reads as "not all", but means "none".
  bool misleadingNot = false;
  /// Any word may be a variable where a number is wanted.
  bool bareVariables = false;

  /// Each sort of name that scripts set as the game runs, with the statements and prefixes that take one.
  std::vector<std::pair<std::string, std::vector<std::string>>> setNames;
  /// Those statements that set the name.
  std::vector<std::string> setters;
  /// Such a statement's first key may be the name: `set_variable = { debt = 5 }`.
  bool keyNamesVariable = false;
};

Dialect readDialect(EntryReader& in, KeyedBlock& keys);

} // namespace bsm
