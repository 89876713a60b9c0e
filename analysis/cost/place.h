#pragma once

#include "analysis/cost/outline.h"

namespace bsm::cost {

/// A row that statements run on or can name.
struct Binding {
  Anchor anchor;
  /// How many rows of its table it can be.
  double rows = 1;
  /// For a scan's member, how many of them get here.
  double members = 1;
  /// The Guard::gate that these rows have passed already.
  double gate = 1;
};

/// The rows that a rule's statements so far have saved.
struct SavedRows {
  llvm::SmallDenseMap<SavedNameId, Binding> own;
  /// Something that the rule calls has saved others.
  bool more = false;

  /// What the scan saved is now one row for each of its runs.
  void leave(StepId scan);
};

/// A place in a rule: its rows, and how often it is reached.
struct Place {
  /// The step that `times` is counted from.
  StepId parent;
  Times times;
  /// 0 if it is not known.
  double runsPerDay = 0;
  Binding self;
  Binding prev;
  Binding root;
  /// The innermost scan's member, or else the rule's own row.
  Anchor parentRow;
  bool inCondition = false;

  /// Only this share of the runs goes on.
  void scale(double share);
  /// Each run becomes several.
  void repeat(const Times& count);
  /// Only the runs that pass the guard go on.
  void narrow(const Guard& guard);
  /// The same, where the guard's gate counts too.
  void pass(const Guard& guard, const CostPolicy& policy);
  /// The same, where the gate is a flag that many rows may have.
  void passSwitch(const Guard& guard, const CostPolicy& policy);
  /// At most `rows` runs go on in any `days`.
  void limitRate(double rows, double days);
  /// Only as many runs go on as a comment states.
  void limitRate(const Directives::Runs& stated);

  /// The place inside `path = { ... }`.
  Place through(const Program& program, const Path& path, const SavedRows& saved) const;
  /// The same place, for statements of another role.
  Place forRole(Role role) const;
  /// The place at the start of a step that is made here.
  Place inside(StepId step) const;
};

/// What happens once in a game is spread over a campaign of this many days.
inline constexpr double kCampaignDays = 36'500;

} // namespace bsm::cost
