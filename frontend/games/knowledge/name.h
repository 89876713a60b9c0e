#pragma once

#include "frontend/syntax/tree.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Endian.h>

#include <array>

namespace bsm::games {

/// A word by its hash, in any letter case. A game has a million words, and none is ever copied or compared.
/// Names files hold these hashes, so the function is part of their format.
struct Name {
  uint64_t hash = 0;

  Name() = default;
  explicit Name(llvm::StringRef word) : hash(word.size()) {
    using llvm::support::endian::read32le, llvm::support::endian::read64le;
    const size_t size = word.size();
    const uint8_t* const at = word.bytes_begin();
    mix(0);
    if (size >= 8) {
      for (size_t done = 0; done + 8 < size; done += 8)
        mix(read64le(at + done));
      mix(read64le(at + size - 8));
    } else if (size >= 4) {
      mix(uint64_t{read32le(at)} << 32 | read32le(at + size - 4));
    } else if (size > 0) {
      mix(at[0] << 16 | at[size / 2] << 8 | at[size - 1]);
    }
    // The highest values mark a table's empty places.
    hash >>= 1;
  }

  auto operator<=>(const Name&) const = default;

private:
  void mix(uint64_t bytes) {
    constexpr uint64_t kLowerCase = 0x2020202020202020;
    constexpr uint64_t kOddMultiplier = 0x9E3779B97F4A7C15;
    const __uint128_t product = static_cast<__uint128_t>(hash ^ (bytes | kLowerCase)) * kOddMultiplier;
    hash = static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
  }
};

} // namespace bsm::games

template <>
struct llvm::DenseMapInfo<bsm::games::Name> {
  using Name = bsm::games::Name;
  static Name getEmptyKey() { return std::bit_cast<Name>(UINT64_MAX); }
  static Name getTombstoneKey() { return std::bit_cast<Name>(UINT64_MAX - 1); }
  static unsigned getHashValue(Name name) { return static_cast<unsigned>(name.hash); }
  static bool isEqual(Name a, Name b) { return a == b; }
};

namespace bsm::games {

template <typename T>
using NameMap = llvm::DenseMap<Name, T>;
using NameSet = llvm::DenseSet<Name>;

/// By a table, since a branch at each `_` would be mispredicted.
inline bool isNameLetter(char c) {
  static constexpr std::array<bool, 256> kLetters = [] {
    std::array<bool, 256> letters{};
    for (const auto& [first, last] :
         {std::pair<int, int>{'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}, {0x80, 0xFF}})
      std::fill(letters.begin() + first, letters.begin() + last + 1, true);
    return letters;
  }();
  return kLetters[static_cast<unsigned char>(c)];
}

/// Also a date, and a number with a unit: `1836.1.1`, `2.5f`, `50%`.
inline bool isNumeric(llvm::StringRef word) {
  word = word.drop_while([](char c) { return c == '+' || c == '-'; });
  const size_t digits = word.find_if_not([](char c) { return llvm::isDigit(c) || c == '.'; });
  return digits != 0 && !word.empty() && (digits == llvm::StringRef::npos || digits + 1 == word.size());
}

/// Visits each run of letters, digits and `_` that does not start with a digit: `scope`, `host` and `liege`
/// in `scope:host.liege`.
template <typename Visit>
void forEachIdentifier(llvm::StringRef text, Visit visit) {
  for (const char *at = text.begin(), *end = text.end(); at != end;) {
    const char* const begin = at;
    while (at != end && isNameLetter(*at))
      ++at;
    if (at == begin)
      ++at;
    else if (!llvm::isDigit(*begin))
      visit(llvm::StringRef(begin, at - begin));
  }
}

/// Visits the identifiers in a file's keys and values, quoted ones too.
template <typename Visit>
void forEachIdentifier(const SyntaxTree& tree, Visit visit) {
  for (const SyntaxNode& node : tree.nodes) {
    forEachIdentifier(tree.key(node), visit);
    if (node.isScalar())
      forEachIdentifier(tree.value(node), visit);
  }
}

} // namespace bsm::games
