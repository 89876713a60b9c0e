#pragma once

// What an editor asks of the front end, besides diagnostics.

#include "frontend/content.h"

#include <string>

namespace bsm {

/// A named thing. Equal symbols are the same thing, in whatever file they stand.
struct Symbol {
  enum class Kind : uint8_t {
#define BSM_RULE_KIND(name, noun) name,
#define BSM_OTHER_KIND BSM_RULE_KIND
#include "frontend/rules/kinds.def"
    ModifierKey,
    Table,
    Field,
    Collection,
    Enum,
    EnumValue,
    Row,
    SavedName,
    /// For an existing game: a name that a folder defines, and a name that scripts set.
    Key,
    Variable,
    /// A localisation key.
    Text,
    Constant,
    Keyword,
  };
  Kind kind;
  std::string name;
  /// The table of a field, collection or row; the enum of a value; the path of the file that a constant or a
  /// rule is local to; the folder of a Key; the sort of a Variable, or of an existing game's Keyword.
  std::string owner;

  auto operator<=>(const Symbol&) const = default;
};

/// Whether it is one of kinds.def, which alone are both a Symbol::Kind and a Content.
constexpr bool isDefinition(Symbol::Kind kind) { return kind < Symbol::Kind::ModifierKey; }
constexpr Symbol::Kind symbolKindOf(Content content) {
  return content == Content::Text ? Symbol::Kind::Text : static_cast<Symbol::Kind>(content);
}
constexpr Content contentOf(Symbol::Kind kind) {
  return kind == Symbol::Kind::Text ? Content::Text : static_cast<Content>(kind);
}

/// A place where a symbol's name is written out, which may be part of a word: `gold` in `add_gold`.
struct Occurrence {
  SourceRange range;
  Symbol symbol;
  bool declares = false;
  /// Of a field, row or saved name; of a collection's members; of an event's or rule's scope.
  std::optional<Type> type;
};

/// The tables of the rows that a block runs with. None where one is not known.
struct Scope {
  TableId self;
  TableId root;
  TableId prev;
  bool hasPrev = true;
  /// Within `can_command` or `try_command`, where `root` is the world and not the evaluation's root.
  bool inCommand = false;
  /// The scope blocks and iterators round it in its rule.
  uint16_t depth = 0;

  /// Inside a scope block or an iterator over `table`.
  Scope enter(TableId table) const {
    return {table, root, self, true, inCommand, static_cast<uint16_t>(depth + 1)};
  }
  /// None for an origin that the scope does not decide.
  TableId tableOf(Path::Origin origin) const {
    switch (origin) {
    case Path::Origin::This: return self;
    case Path::Origin::Root: return inCommand ? kWorld : root;
    case Path::Origin::Prev: return prev;
    case Path::Origin::World: return kWorld;
    default: return {};
    }
  }
  auto operator<=>(const Scope&) const = default;
};

/// What was learnt of one file. A rule that is checked in several scopes is in it once for each.
struct Inspection {
  /// A block of statements, from `{` to `}`.
  struct Block {
    SourceRange range;
    Role role;
    Scope scope;
  };
  /// A block that takes named keys, such as an event, an iterator or a table of the schema.
  struct KeyedBlock {
    SourceRange range;
    std::vector<std::string> keys;
  };
  /// A value, and what its place needs: a type, or the name of a kind of symbol.
  struct Expectation {
    SourceRange range;
    std::variant<Type, Symbol::Kind> expected;
  };

  FileId file;
  std::vector<Occurrence> occurrences;
  std::vector<Block> blocks;
  std::vector<KeyedBlock> keyedBlocks;
  std::vector<Expectation> expectations;
};

/// A place where a word is wanted.
struct Wanted {
  /// The key of a statement, a value of some type (or of any), or the name of a symbol.
  std::variant<Role, std::optional<Type>, Symbol::Kind> what;
  /// The table of the current row, or the one that a wanted row belongs to. None for any.
  TableId table;
  /// It follows a `.` in a path.
  bool afterLink = false;
  FileId file;
};

/// A word that may be written somewhere, and the symbol that it is made from.
struct Candidate {
  /// Made for this very place, the author's own, or anything else that fits.
  enum class Rank : uint8_t { Here, Own, Other };

  std::string word;
  Symbol symbol;
  std::optional<Type> type;
  Rank rank = Rank::Other;
};

} // namespace bsm
