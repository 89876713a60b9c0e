#pragma once

// What conditions tell of the runs that get past them.

#include "analysis/cost/sizes.h"
#include "frontend/rules/cost_policy.h"
#include "frontend/rules/node.h"

#include <llvm/ADT/SmallVector.h>

namespace bsm::cost {

class Summaries;

/// A state of something that is on or off: a marker field, a modifier, or a game's flag.
struct FlagState {
  /// Names the flag; the lowest bit is set if it is on.
  uint64_t key = 0;
  /// It belongs to the world, and not to the current row.
  bool global = false;
  /// How long the state lasts once it is set, or for one that is tested, how long its opposite can keep the
  /// test from passing. 0 is for ever.
  double days = 0;
  /// A game's variable, which can hold a value as well as be there.
  bool named = false;

  uint64_t oppositeKey() const { return key ^ 1; }
};

using FlagStates = llvm::SmallVector<FlagState, 0>;

struct Guard {
  /// The most rows that `this` and `root` can be.
  double rows = kEndless;
  double rootRows = kEndless;
  /// The most members of one scan that pass, as with `this = root`.
  double matches = kEndless;
  /// The share that passes by tests on other rows, as with `owner = { tag = GER }`.
  double share = 1;
  /// The share of rows that has a flag, or something else that is rare.
  double gate = 1;
  /// The key of a flag state, if the gate rests on flags alone.
  uint64_t gateFlag = 0;
  /// A guess at the share that passes the other tests.
  double odds = 1;
  FlagStates flags;

  bool narrows() const { return std::min({rows, rootRows, matches}) < kEndless || share < 1; }
  /// Both hold.
  void intersect(const Guard& other, const CostPolicy& policy);
  /// One of the two holds.
  void unite(const Guard& other, const CostPolicy& policy);
};

/// What is known where a condition gave `outcome`.
Guard guardOf(const Summaries& summaries, const Node& condition, bool outcome);
Guard guardOf(const Summaries& summaries, Body conditions, bool outcome);

/// The state that the node itself leaves a flag in, if it is sure.
std::optional<FlagState> flagSetBy(const Summaries& summaries, const Node& effect);

/// Adds the states that the effects always leave flags of their own row and the world in.
void addFlagsSet(const Summaries& summaries, Body effects, FlagStates& states);

} // namespace bsm::cost
