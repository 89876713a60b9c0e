#pragma once

#include "frontend/games/mod.h"

namespace bsm::games {

/// A place where a mod gives a name, or reads one that scripts set.
struct Mention {
  enum class Is : uint8_t {
    Definition,
    Text,
    /// Of a variable, flag or saved scope.
    Read,
  };
  Is is;
  Name name;
  /// Its first identifier, which any file that uses the name holds.
  Name head;
  SourceRange range;
  /// A Definition's kind; none if nothing is known of its folder. For a Text, the place of its language in
  /// LintSettings::languages.
  KindId kind;
};

/// The names in one file of a mod.
struct FileNames {
  std::vector<Mention> mentions;
  /// How often each identifier is written.
  NameMap<uint32_t> words;
  /// Where those stand that the file has once or twice, with no quotes, and that the game does not have.
  std::vector<std::pair<Name, SourceRange>> lone;
  /// The pieces between `_` of those that the game does not have, each once for a word.
  std::vector<Name> syllables;
  /// The identifiers that its calls and inline scripts lead to; true for those that arguments make and that
  /// are not just read.
  NameMap<bool> reached;
  std::vector<Pattern> patterns;
  /// The scripted triggers, effects and values that it calls.
  llvm::DenseSet<DefinitionId> callees;
  /// Its calls were all expanded.
  bool complete = true;

  bool dependsOn(Name identifier) const { return words.contains(identifier) || reached.contains(identifier); }
};

FileNames findNames(const Mod& mod, const ProjectFile& file);

/// Visits the variables, flags and saved scopes that the statement alone reads.
void forEachRead(const Statement& statement, llvm::function_ref<void(llvm::StringRef, SourceRange)> visit);

Name headOf(llvm::StringRef name);

} // namespace bsm::games
