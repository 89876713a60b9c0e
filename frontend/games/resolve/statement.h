#pragma once

// What each entry of a game's script means. Nothing is dropped, and nothing is judged.

#include "frontend/games/knowledge/knowledge.h"
#include "frontend/games/resolve/expander.h"
#include "frontend/project/definitions.h"

namespace bsm::games {

struct Statement;

/// A scope that statements run in, and how its kinds are known.
struct Scope {
  enum class Reason : uint8_t {
    Unknown,
    /// Whatever the caller of a scripted trigger, effect, value or on_action gives.
    Caller,
    /// By the profile, the logs, or a key of the definition.
    Declared,
    /// By what the game's own blocks at this place do.
    Learnt,
    /// By the link or iterator that led here.
    Step,
    /// By the name that it was saved under.
    Saved,
  };
  Scopes kinds = kAnyScope;
  Reason reason = Reason::Unknown;
  /// The word that shows the kinds, and where it stands.
  llvm::StringRef word;
  SourceRange range;
  /// For the scope that a block of a definition starts with: the block's key.
  Key* startOf = nullptr;
  /// What `prev` is here; null if it is not known.
  const Scope* prev = nullptr;
};

/// One part of a path such as `scope:host.liege.gold`.
struct Step {
  enum class Is : uint8_t {
    This,
    Root,
    Prev,
    /// `from`, `prevprev` and the like.
    Elsewhere,
    Link,
    /// `c:FRA`, `modifier:x`.
    Prefixed,
    /// `scope:host`.
    Saved,
    /// `var:debt`.
    Variable,
    /// A country's tag, or a state's number.
    Literal,
    /// A trigger that gives a number.
    Trigger,
    ScriptValue,
    Unknown,
  };
  Is is = Is::Unknown;
  llvm::StringRef text;
  /// What follows the `:`.
  llvm::StringRef data;
  /// Null if nothing is known of the word.
  Key* known = nullptr;
  DefinitionId scriptValue;
  const Scope* from = nullptr;
  const Scope* to = nullptr;
};

/// What a key is at its place.
struct Meaning {
  enum class Is : uint8_t {
    /// One of its holder's keys, or a bare value.
    Field,
    /// A name that the author chose, or one that is defined elsewhere; see Shape::others.
    Named,
    /// `if`, `AND`, `limit`, `while`, a step of a value, or another word that runs what it holds.
    Control,
    /// A block of a `switch` or a `random_list`.
    Case,
    Iterator,
    /// A change of scope, or with no block a comparison.
    Path,
    /// Of a scripted trigger or effect.
    Call,
    /// A key of a call's block.
    Argument,
    /// A trigger or effect of the engine.
    Builtin,
    Modifier,
    Unknown,
  };
  Is is = Is::Unknown;
  /// What the block that it stands in holds.
  Holds role = Holds::Data;
  /// Never null. Its `word` is the profile's meaning for the key, whether or not that fits here.
  const Term* term = nullptr;
  /// Null if nothing is known of the word.
  Key* known = nullptr;
  Prefix prefix = Prefix::Any;
  DefinitionId callee;
  /// Of its block; null if nothing is known of that, though a Statement then has a guess.
  Shape* shape = nullptr;
};

struct Statement : Entry, Meaning {
  /// Null at the top of a file.
  const Statement* parent = nullptr;
  /// The shape of the block that it stands in.
  const Shape* holder = nullptr;
  /// Where it runs, and where its block does. Never null.
  const Scope* scope = nullptr;
  const Scope* inner = nullptr;
  /// Of a Path, or another key that is written as one.
  std::span<const Step> keyPath;
  /// Empty unless the value is a scope, or a value that is computed.
  std::span<const Step> valuePath;
  /// For the definition of a scripted trigger, effect or value: which of those it is.
  std::optional<Content> namedRule;
  const Statement* first = nullptr;
  size_t count = 0;

  std::span<const Statement> children() const { return {first, count}; }
  std::optional<Keyword> keyword() const {
    return term->word ? std::optional(term->word->keyword) : std::nullopt;
  }
  /// The first child with this key, in any letter case.
  const Statement* find(llvm::StringRef childKey) const;
};

} // namespace bsm::games
