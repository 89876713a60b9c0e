#include "frontend/model/vocabulary.h"

#include <llvm/ADT/StringExtras.h>

namespace bsm {
namespace {

enum RoleBits : uint8_t { C = 1, F = 2, E = 4 };
enum DialectBits : uint8_t { Meaning = 0, Own = 1, Both = 3, Yielding = 5 };

struct KeywordRow {
  llvm::StringRef spelling;
  Word word;
  uint8_t dialects;
};

constexpr KeywordRow kKeywords[] = {
#define BSM_KEYWORD(name, spelling, where, dialects)                                                         \
  {spelling, {.keyword = Keyword::name, .roles = (where), .yields = (dialects) == Yielding}, dialects},
#include "frontend/model/keywords.def"
#undef BSM_KEYWORD
};

constexpr size_t kLongestWord = 63;

} // namespace

Vocabulary::Vocabulary(Dialect dialect)
    : prefixes{{"any_", Prefix::Any},
               {"every_", Prefix::Every},
               {"ordered_", Prefix::Ordered},
               {"random_", Prefix::Random}} {
  for (const KeywordRow& row : kKeywords)
    if ((row.dialects & static_cast<uint8_t>(dialect)) != 0)
      add(row.spelling, row.word);
  if (dialect == Dialect::Own)
    prefixes.insert(prefixes.end(), {{"set_", Prefix::Set},
                                     {"add_", Prefix::Add},
                                     {"subtract_", Prefix::Subtract},
                                     {"multiply_", Prefix::Multiply},
                                     {"remove_", Prefix::Remove},
                                     {"create_", Prefix::Create},
                                     {"has_", Prefix::Has}});
}

void Vocabulary::add(llvm::StringRef spelling, Word word) {
  if (spelling.empty() || spelling.size() > kLongestWord)
    return;
  words_.insert_or_assign(spelling.lower(), word);
  filter_.add(fingerprintOf(spelling));
}

const Word* Vocabulary::search(llvm::StringRef text) const {
  if (text.size() > kLongestWord)
    return nullptr;
  char lower[kLongestWord];
  std::ranges::transform(text, lower, llvm::toLower);
  const auto found = words_.find({lower, text.size()});
  return found == words_.end() ? nullptr : &found->second;
}

const Word* Vocabulary::findReserved(llvm::StringRef text) const {
  const Word* word = find(text);
  return word && !word->yields ? word : nullptr;
}

std::optional<Keyword> Vocabulary::keyword(llvm::StringRef text) const {
  const Word* word = find(text);
  return word ? std::optional(word->keyword) : std::nullopt;
}

std::optional<Vocabulary::Prefixed> Vocabulary::splitPrefix(llvm::StringRef text) const {
  for (const auto& [spelling, prefix] : prefixes)
    if (text.size() > spelling.size() && text[spelling.size() - 1] == '_' &&
        text.consume_front_insensitive(spelling))
      return Prefixed{prefix, text};
  return std::nullopt;
}

std::optional<Word> Vocabulary::meaning(llvm::StringRef spelling) {
  const KeywordRow* row = std::ranges::find(kKeywords, spelling, &KeywordRow::spelling);
  return row == std::end(kKeywords) || (row->dialects & Both) == Own ? std::nullopt
                                                                     : std::optional(row->word);
}

bool fitsRole(Prefix prefix, Role role) {
  if (prefix == Prefix::Any || prefix == Prefix::All || prefix == Prefix::Count || prefix == Prefix::Has)
    return role == Role::Condition;
  return role == Role::Effect || (prefix == Prefix::Every && role == Role::Formula);
}

} // namespace bsm
