#pragma once

#include "runtime/bundle/bundle.h"

#include <llvm/ADT/SetVector.h>

namespace bsm {

/// The fields that some code uses, on one row, its *own*, and on any other.
struct FieldAccess {
  using Fields = llvm::SmallSetVector<FieldId, 8>;

  /// By the code and what it calls. Walking a collection reads its link on other rows.
  Fields otherReads;
  Fields ownReads;
  /// By what it fires, too.
  Fields ownWrites;
  Fields otherWrites;
  bool movesOwn = false;
  bool movesOthers = false;

  /// Whether running it on one row changes no field that it reads when run on another.
  bool rowsAreIndependent() const;
};

/// For code whose operands are verified. The register `own` holds its own row.
FieldAccess findAccess(const Bundle& bundle, std::span<const Instruction> code, Register own);

} // namespace bsm
