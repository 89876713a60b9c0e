#pragma once

// What batches need to know of the code, found when they first reach it.

#include "runtime/bundle/access.h"

namespace bsm {

/// The instructions inside a Fold or a Hoist, of a function that fits batches.
struct Region {
  Region(const Bundle& bundle, const Function& function, uint32_t start);

  uint32_t begin;
  uint32_t end;
  /// The registers that it reads and does not write, constants aside.
  llvm::SmallVector<Register, 4> inputs;
  /// None of its own instructions changes anything, and nothing that it calls writes a field.
  bool isPure = true;
  /// It can jump past its end.
  bool exits = false;
  /// It can jump back past its start, as no compiled code does.
  bool loopsOut = false;
  /// It, or what it calls, may read a saved name.
  bool readsNames = false;

  /// A Fold's members add to its sum.
  bool changesSum = false;
  /// They do that, or visit members of their own, or count steps.
  bool addsUp = false;
  /// Its result follows from one row: a Fold's owner, or a Hoist's row.
  bool isClosed = true;
  /// Of a closed region, for which that one row is the own.
  FieldAccess access;
};

/// One row, not a lane's own, that is the only one on which the lane both reads and writes some fields. A
/// batch keeps those fields aside for each lane, as it does the lane's own. The row is one of two kinds:
///
/// - A parent, as in `location = { subtract_stock = 1 }`. Lanes with different parents cannot tell one
///   another's writes. So the first lane to write to a parent *claims* it, and later lanes that have that
///   parent are deferred.
/// - The same for all lanes, as in `world = { add_total = 1 }`. Its fields are *carried* from lane to lane.
///   Each lane begins with a guess, and is deferred unless it leaves what the next one began with.
struct SharedRow {
  /// Empty if there is no such row.
  FieldAccess::Fields fields;
  /// What leads to the parent. Without it, `row` holds the row.
  FieldId link;
  Register row = 0;
  const Instruction* firstStore = nullptr;

  bool isCarried() const { return !fields.empty() && !link; }
};

/// What may be done in a batch whose lanes are the rows of an entry point, or the members of a Fold.
struct Plan {
  Plan(const Bundle& bundle, const EntryPoint& entry);
  Plan(const Bundle& bundle, const Function& function, const Region& fold, Register member);

  /// A lane may write this field of its own row, since no other lane reads it there.
  bool mayStore(FieldId field) const { return !access.otherReads.contains(field); }
  /// A write to this field of another row may wait, since no lane would notice.
  bool mayPostpone(FieldId field) const { return !access.uses(field); }

  /// Whether a region can be worked out once for each parent row, and stay true while lanes write.
  bool mayKeep(const Region& region) const;

  FieldAccess access;
  SharedRow shared;
  /// It has a Fold, so that even a few rows make many lanes.
  bool scans = false;
  /// What one row does, however it is run, changes no field that another uses, but for those of a parent that
  /// it claims.
  bool isIndependent = false;
};

} // namespace bsm
