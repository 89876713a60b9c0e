#pragma once

#include "frontend/profile/profile.h"

#include <map>

namespace bsm {

/// What a game's own `script_docs` logs say. Scopes are in lower case, with `_` for a space.
struct ScriptDocs {
  struct Entry {
    /// Where it may stand. Empty for anywhere.
    std::vector<std::string> scopes;
    /// What a link or an iterator leads to.
    std::vector<std::string> targets;
    std::string description;
    /// A trigger that gives a number.
    bool compares = false;
    /// A link that stands for a form of word, such as any number.
    bool wildCard = false;
  };
  using Entries = std::map<std::string, Entry>;

  /// Logs that were cut down to a few entries prove nothing by what they lack.
  bool isFullSet() const;

  /// Links that are written `name:data`.
  Entries prefixes;
  std::vector<std::string> modifiers;
  /// The scope of each on_action that the engine runs.
  std::map<std::string, std::string> actions;
  /// The scopes that the engine saves, and the variables that it keeps.
  std::vector<std::string> otherWords;
  Entries conditions;
  Entries effects;
  Entries links;
  /// The logs that were read.
  std::vector<std::string> files;
};

/// Adds one log to `docs`; `name` is its file's. Throws Failure if it is damaged or of an unknown kind.
void parseScriptDocs(const std::string& name, llvm::StringRef text, ScriptDocs& docs);

/// Reads the logs in a folder. Throws Failure.
ScriptDocs readScriptDocs(const std::string& folder);

/// Adds the scopes, links and iterators that the profile lacks. Throws Failure if they are another game's.
void applyScriptDocs(const ScriptDocs& docs, Profile& profile);

} // namespace bsm
