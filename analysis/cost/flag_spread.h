#pragma once

// Who sets a flag tells how many rows have it.

#include "frontend/rules/program.h"

#include <llvm/ADT/DenseSet.h>

namespace bsm::cost {

class Summaries;

/// The flags that one rule's own text sets and the rules that it runs, with how many rows each reaches.
struct Spread {
  enum class Rows : uint8_t { Few, AsTheRule, Most };
  template <typename What>
  using List = llvm::SmallVector<std::pair<What, Rows>, 0>;

  /// By the key of the state.
  List<uint64_t> flags;
  List<RuleId> rules;
};

Spread spreadOf(const Summaries& summaries, const Rule& rule);

/// The flag states that scripts bring about, but only ever for few rows.
llvm::DenseSet<uint64_t> findSeldomFlags(const Summaries& summaries);

} // namespace bsm::cost
