#pragma once

#include "frontend/games/resolve/meanings.h"

namespace bsm::games {

/// Finds the role of blocks by the words in them.
class RoleVote {
public:
  void count(llvm::ArrayRef<Entry> entries, Expander& expander, const Place& place, unsigned depth = 0);
  /// A statement's own block often has keys that are spelt like triggers or links: `species = prev`.
  Holds result(bool ofArguments) const;

private:
  void countKey(const Entry& entry, const Term& term, const Place& place);

  uint32_t all_ = 0;
  uint32_t triggers_ = 0;
  uint32_t effects_ = 0;
  uint32_t either_ = 0;
  uint32_t links_ = 0;
  uint32_t steps_ = 0;
  uint32_t besideSteps_ = 0;
  uint32_t modifiers_ = 0;
  /// Logic, iterators and calls, which no plain data has.
  bool surelyScript_ = false;
};

} // namespace bsm::games
