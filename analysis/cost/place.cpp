#include "analysis/cost/place.h"

namespace bsm::cost {
namespace {

/// Leaves at most `rows`, and gives the share that is left.
double keepRows(Binding& binding, double rows) {
  if (rows >= binding.rows)
    return 1;
  const double share = rows / binding.rows;
  binding.rows = rows;
  binding.members *= share;
  return share;
}

} // namespace

void SavedRows::leave(StepId scan) {
  for (Binding& row : llvm::make_second_range(own))
    if (row.anchor.scan == scan)
      row.anchor.kind = Anchor::Kind::Saved;
}

void Place::scale(double share) {
  times.expected *= share;
  runsPerDay *= share;
}

void Place::repeat(const Times& count) {
  times = {product(times.estimate, count.estimate), product(times.expected, count.expected),
           product(times.most, count.most), times.odds};
  runsPerDay = product(runsPerDay, count.expected);
}

void Place::narrow(const Guard& guard) {
  times.odds *= guard.odds;
  if (!guard.narrows())
    return;
  if (self.anchor.isSameRow(root.anchor)) {
    scale(keepRows(self, std::min(guard.rows, guard.rootRows)));
    root = self;
  } else {
    scale(keepRows(self, guard.rows) * keepRows(root, guard.rootRows));
  }
  if (self.anchor.kind == Anchor::Kind::Member && self.anchor.exact && guard.matches < self.members) {
    scale(guard.matches / self.members);
    self.members = guard.matches;
  }
  scale(guard.share);
}

void Place::pass(const Guard& guard, const CostPolicy& policy) {
  const double oddsBefore = times.odds;
  narrow(guard);
  if (guard.gate >= self.gate)
    return;
  // The rows that have one rare thing mostly have the next, and some row has it.
  const double rowsBefore = self.rows;
  narrow({.rows = std::max(self.rows * guard.gate / std::exchange(self.gate, guard.gate), 1.0)});
  // What the rows now show need not be guessed as well.
  if (self.rows < rowsBefore)
    times.odds = std::min(oddsBefore, times.odds / std::max(self.rows / rowsBefore, policy.odds.flag));
}

void Place::passSwitch(const Guard& guard, const CostPolicy& policy) {
  const double oddsBefore = times.odds;
  narrow(guard);
  // Behind one flag, the next is mostly part of the same feature, and no rarer than any other test.
  if (self.gate < 1)
    times.odds = std::min(times.odds / policy.odds.flag, oddsBefore) * policy.odds.test;
  self.gate = std::min(self.gate, policy.odds.flag);
}

void Place::limitRate(double rows, double days) {
  if (runsPerDay > rows / days)
    scale(rows / days / runsPerDay);
}

void Place::limitRate(const Directives::Runs& stated) {
  if (stated.once)
    return scale(0);
  if (stated.rows)
    narrow({.rows = *stated.rows});
  if (stated.every)
    limitRate(stated.rows.value_or(self.rows), *stated.every);
}

Place Place::through(const Program& program, const Path& path, const SavedRows& saved) const {
  Place inner = *this;
  inner.prev = self;
  Binding& row = inner.self;
  // Neither a row further back than `prev` nor one that a key chooses is followed.
  const bool isFollowed = path.keys.empty() && (path.origin != Path::Origin::Prev || path.index == 0);
  switch (isFollowed ? path.origin : Path::Origin::Unknown) {
  case Path::Origin::This: break;
  case Path::Origin::Root: row = root; break;
  case Path::Origin::Prev: row = prev; break;
  case Path::Origin::World:
  case Path::Origin::Row: row = {{Anchor::Kind::Fixed}, 1}; break;
  case Path::Origin::Saved:
    row = saved.own.lookup_or(
        SavedNameId(path.index),
        Binding{{saved.more ? Anchor::Kind::Unknown : Anchor::Kind::Saved}, rowsToName(program, path.start)});
    // Another statement may have saved the name since.
    row.anchor.exact = false;
    break;
  case Path::Origin::Unknown: row = {{Anchor::Kind::Unknown}, rowsToName(program, path.table)}; break;
  }
  row.anchor.exact &= path.links.empty();
  row.anchor.mostRows = std::min(row.anchor.mostRows, rowsOf(program.schema, path.table));
  for (const FieldId link : path.links) {
    const TableId table = program.schema.fields[link].type.table();
    row.anchor.mostRows = std::min(row.anchor.mostRows, rowsOf(program.schema, table));
    row.rows = std::min(row.rows, rowsToName(program, table));
  }
  return inner;
}

Place Place::forRole(Role role) const {
  Place same = *this;
  same.inCondition = role == Role::Condition;
  return same;
}

Place Place::inside(StepId step) const {
  Place inner = *this;
  inner.parent = step;
  inner.times = {};
  return inner;
}

} // namespace bsm::cost
