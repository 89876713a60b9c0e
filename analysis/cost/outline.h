#pragma once

// An outline is what is left of a rule when only its cost matters: a tree of the statements that lead to
// scans and other rules, with how often each runs.

#include "analysis/cost/rule_graph.h"

namespace bsm::cost {

using OutlineId = Id<struct OutlineTag>;
using StepId = Id<struct StepTag>;

/// All that a rule's cost depends on in its caller.
struct Context {
  /// How many rows can get here as `this` and as `root`; 0 for all of their table.
  double rows = 0;
  double rootRows = 0;
  /// 0 if it is not known.
  double runsPerDay = 0;
  /// The share of runs that go on past the trigger.
  double pastTrigger = 1;
  /// The Guard::gate that `rows` have passed.
  double gate = 1;

  bool operator==(const Context&) const = default;
};

/// How often a step runs for one run of its parent.
struct Times {
  /// If every test passes.
  double estimate = 1;
  /// After guards, chances and latches.
  double expected = 1;
  double most = 1;
  /// The Guard::odds of the expected runs.
  double odds = 1;
};

/// What to believe of so many members, of which so many are likely. The odds are guesses, so a flag or the
/// first three tests on the way take nothing off.
inline double believed(double members, double likely) {
  constexpr double kBenefitOfDoubt = 5;
  return std::min(members, kBenefitOfDoubt * likely);
}

/// Where a row comes from, which tells how many different rows it can be.
struct Anchor {
  enum class Kind : uint8_t { Fixed, This, Root, Prev, Saved, Member, Unknown };
  Kind kind = Kind::Unknown;
  /// It is that row itself, and not one that is reached from it by links.
  bool exact = true;
  /// The scan of a Member, or the finished scan that picked a Saved row.
  StepId scan;
  /// The size of the smallest table on the way.
  double mostRows = kEndless;

  bool isSameRow(const Anchor& other) const {
    const bool tracked =
        kind == Kind::This || kind == Kind::Root || kind == Kind::Prev || kind == Kind::Member;
    return tracked && exact && other.exact && kind == other.kind && scan == other.scan;
  }
};

struct Step {
  enum class Kind : uint8_t {
    /// The whole rule.
    Rule,
    /// An entry's polled condition.
    Trigger,
    Scan,
    /// The last child of a Scan: what runs on the members that pass. The others run on every member.
    Matches,
    Loop,
    /// Runs its children in order until it has run an Arm or Outcome.
    Choice,
    /// May be taken by the share `times.expected` of the runs that get to it.
    Arm,
    /// Is taken by that share of the runs of its Choice.
    Outcome,
    Call,
    Fire,
    Timer,
    Move,
  };
  Kind kind = Kind::Rule;
  /// It runs on the row that its parent runs its children on.
  bool onParentRow = true;
  /// A Scan that stands in a file that is reported.
  bool reported = false;
  StepId parent;
  /// One past its last descendant.
  StepId end;
  /// A Scan's Matches, if it has one.
  StepId matches;
  /// What a Call, Fire or Timer runs.
  OutlineId target;
  /// What a Scan walks.
  CollectionId collection;
  const Node* node = nullptr;
  Times times;
  /// A Scan's members, or a Loop's rounds.
  double size = 0;
  /// The statements that are likely to run in one run of it, besides those of its children.
  double statements = 0;
  /// The linkBit() of each link that may change while a Scan runs.
  uint64_t relinks = 0;
  Anchor self;
  Anchor prev;

  bool runsAtOnce() const { return kind == Kind::Call || kind == Kind::Fire; }
};

/// Gives the outline of a rule in a context, which need not be made yet.
using OutlineOf = llvm::function_ref<OutlineId(RuleId, Context)>;

/// All that an outline can depend on, besides its context, its rule and what that calls.
struct Question {
  enum class Kind : uint8_t { IsSeldom, IsWritten, IsSelfArming, RunsOnWorld, RelinksAtOnce };
  Kind kind;
  /// The key of a flag state, or the index of a rule.
  uint64_t subject;

  uint64_t answerIn(const RuleGraph& rules) const;
};
using Ask = llvm::function_ref<uint64_t(Question)>;

/// Appends the steps of a rule, parents first. The first is of kind Rule. It calls `outlineOf` once for each
/// step that has a target, in their order.
void addOutline(const Summaries& summaries, RuleId id, const Context& context, Ask ask, OutlineOf outlineOf,
                IdVector<StepId, Step>& steps);

} // namespace bsm::cost
