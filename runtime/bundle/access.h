#pragma once

#include "runtime/bundle/bundle.h"

#include <llvm/ADT/SetVector.h>

namespace bsm {

/// The fields that some code uses, with all that it calls and fires, on one row, its *own*, and on any other.
struct FieldAccess {
  using Fields = llvm::SmallSetVector<FieldId, 8>;

  /// Walking a collection reads its link on other rows. Adding to another row's field only writes it.
  Fields otherReads;
  Fields ownReads;

  Fields ownWrites;
  Fields otherWrites;
  /// Those that it does anything with but add to.
  Fields notOnlyAdded;
  /// Of a system, in order: those that it only adds to, and on other rows too. Their totals land when it
  /// ends, so they are among none of the above.
  std::vector<FieldId> totalled;
  bool passesNames = false;
  bool movesOwn = false;
  bool movesOthers = false;
  /// How many instructions were read to find this.
  uint64_t instructions = 0;

  /// Whether it would notice a write to the field that was made from another row.
  bool uses(FieldId field) const {
    return otherReads.contains(field) || ownReads.contains(field) || ownWrites.contains(field);
  }
  /// Adds what is read to tell whether an event is passed over.
  void notePassOver(const EntryPoint& entry, bool onOwnRow);
  /// Whether running it on one row changes no field that it uses when run on another, moves aside.
  bool rowsAreIndependent() const;
};

/// For code whose operands are verified, and in which the register `own` holds the own row throughout. A row
/// stays the own one wherever it is passed to a call or a fire, and nowhere else: batches go by the same
/// rule.
FieldAccess findAccess(const Bundle& bundle, std::span<const Instruction> code, Register own);
FieldAccess findAccess(const Bundle& bundle, const EntryPoint& entry);

} // namespace bsm
