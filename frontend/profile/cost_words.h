#pragma once

#include "support/name_filter.h"

#include <llvm/ADT/StringMap.h>

#include <string>
#include <vector>

namespace bsm {

class EntryReader;
class KeyedBlock;

/// What a game's words tell of what runs, and of how often. docs/profiles.md has the keys.
struct CostWords {
  enum class Part : uint8_t {
#define BSM_PART(name, key) name,
#include "frontend/profile/parts.def"
#undef BSM_PART
  };
  /// All that one word can be.
  struct Parts {
    uint64_t bits = 0;

    bool has(Part part) const { return (bits >> static_cast<unsigned>(part) & 1U) != 0; }
  };
  /// An iterator or link that holds all the members of `wider` that pass `test`.
  struct Narrowing {
    std::string wider;
    std::string test;
    std::string narrower;
    /// What the test must be asked, if it asks yes or no.
    bool answer = true;
    /// If it holds exactly those: the table of the row that it starts from.
    std::string exactFrom;
  };

  Parts partsOf(SoughtName word) const;
  bool is(llvm::StringRef word, Part part) const { return partsOf(word).has(part); }
  /// The days in one of a unit of time; 0 for any other key.
  double daysIn(llvm::StringRef key) const;

  /// By word, in lower case.
  llvm::StringMap<Parts> parts;
  NameFilter<512> partsFilter;
  llvm::StringMap<double> units;
  /// The iterator that walks the same as each of the game's own lists.
  llvm::StringMap<std::string> lists;
  std::vector<Narrowing> narrowings;
  /// Folders whose scripts run once, at the start.
  std::vector<std::string> runAtStart;
  /// Every `effect` of an on_action runs, and not only the last.
  bool mergesEffects = false;
};

/// Adds to what `words` has already.
void takeCostWords(EntryReader& in, KeyedBlock& keys, CostWords& words);

} // namespace bsm
