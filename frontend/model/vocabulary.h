#pragma once

#include "frontend/rules/node.h"
#include "support/name_filter.h"

#include <llvm/ADT/StringMap.h>

namespace bsm {

enum class Keyword : uint8_t {
#define BSM_KEYWORD(name, spelling, roles, dialects) name,
#include "frontend/model/keywords.def"
#undef BSM_KEYWORD
};

/// What a word does to the name that follows it: `every_` in `every_province`.
enum class Prefix : uint8_t {
  Any,
  Every,
  Ordered,
  Random,
  All,
  Count,
  Set,
  Add,
  Subtract,
  Multiply,
  Remove,
  Create,
  Has
};

struct Word {
  Keyword keyword;
  /// A bit for each Role in which it starts a statement.
  uint8_t roles = 0;
  /// For a Guard: the rows or share that pass, and the answer that they give if it asks yes or no.
  double rows = 1;
  double share = 1;
  bool answer = true;
  /// Content may use it as a name, which then wins.
  bool yields = false;

  bool startsStatement(Role role) const { return (roles >> static_cast<unsigned>(role) & 1U) != 0; }
};

/// The language's own words, which match in any letter case. A game profile adds its game's.
class Vocabulary {
public:
  enum class Dialect : uint8_t { Own = 1, ExistingGames = 2 };
  struct Prefixed {
    Prefix prefix;
    llvm::StringRef name;
  };

  explicit Vocabulary(Dialect dialect);

  const Word* find(SoughtName name) const {
    return filter_.mayHold(name.fingerprint) ? search(name.text) : nullptr;
  }
  /// Null unless it is a word that content may not use as a name.
  const Word* findReserved(llvm::StringRef text) const;
  std::optional<Keyword> keyword(llvm::StringRef text) const;
  std::optional<Prefixed> splitPrefix(llvm::StringRef text) const;

  /// The word of keywords.def with this spelling, in any dialect.
  static std::optional<Word> meaning(llvm::StringRef spelling);

  void add(llvm::StringRef spelling, Word word);
  /// In lower case.
  const llvm::StringMap<Word>& words() const { return words_; }

  std::vector<std::pair<llvm::StringRef, Prefix>> prefixes;

private:
  const Word* search(llvm::StringRef text) const;

  llvm::StringMap<Word> words_;
  NameFilter<1024> filter_;
};

constexpr bool isIterator(Prefix prefix) { return prefix <= Prefix::Count; }

/// Whether a word with this prefix may stand in a block of this role.
bool fitsRole(Prefix prefix, Role role);

/// Nothing for a word other than `this`, `root`, `prev` and `world`.
constexpr std::optional<Path::Origin> originOf(Keyword keyword) {
  switch (keyword) {
  case Keyword::This: return Path::Origin::This;
  case Keyword::Root: return Path::Origin::Root;
  case Keyword::Prev: return Path::Origin::Prev;
  case Keyword::World: return Path::Origin::World;
  default: return std::nullopt;
  }
}

} // namespace bsm
