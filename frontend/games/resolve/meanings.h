#pragma once

// What a key means in a block of some shape. Learning and resolving both ask here, so they cannot disagree.

#include "frontend/games/resolve/statement.h"

#include <functional>

namespace bsm::games {

/// Finds the scripted trigger, effect or value that a name has in a file.
using Callees = std::function<DefinitionId(llvm::StringRef name, Content content, FileId from)>;

/// Where script stands.
struct Place {
  const Knowledge* knowledge = nullptr;
  const Callees* callees = nullptr;
  FileId file;
  Content content = Content::Other;
  const Profile::Polled* polled = nullptr;

  DefinitionId find(llvm::StringRef name, Content sought) const { return (*callees)(name, sought, file); }
};

/// `parent` is the meaning of the block that holds the entry.
Meaning meaningOf(const Entry& entry, const Shape& holder, const Meaning& parent, const Place& place);

/// The name under which a shape keeps an entry's key.
llvm::StringRef fieldName(const Entry& entry);

/// A definition's name, less one of the game's prefixes, such as `REPLACE:`.
llvm::StringRef withoutOverride(llvm::StringRef key, const Profile& profile);

/// Whether the word is a scope or a computed value, by its form or because it is a link.
bool isPath(llvm::StringRef word, const Term& term, const Dialect& dialect);

/// What a file of scripted triggers, effects or values defines, or what the word before a definition makes
/// of it: `scripted_trigger x = { ... }`.
std::optional<Content> namedRuleOf(const Entry* before, const Place& place);
Holds holdsOf(Content namedRule);

/// What the profile says of a block `depth` entries below the top of its file.
const Profile::PolledBlock* polledBlockOf(const Entry& entry, unsigned depth, const Place& place);
std::optional<Holds> declaredRole(const Entry& entry, const Term& term, unsigned depth, const Place& place);

} // namespace bsm::games
