#pragma once

#include "runtime/batch/lanes.h"
#include "runtime/evaluation/linkage.h"
#include "runtime/report.h"

namespace bsm {

/// A batch adds a sum's parts in another order than the interpreter, which could hide an overflow: from the
/// largest number, +1 and then -1 overflows, though the two come to 0. So every part must stay within this.
inline constexpr int64_t kSafeSum = int64_t{1} << 58;

/// Not 0 if `sum` is outside [-kSafeSum, kSafeSum).
constexpr uint64_t excessOf(uint64_t sum) { return (sum + kSafeSum) / (2 * kSafeSum); }

/// What a batch found. Nothing has happened yet: whoever asked for it commits its lanes in order.
struct BatchResult {
  using Buffer = LanePool::Buffer;
  /// All that is kept aside takes memory for all lanes, and a loop could ask for any amount. More is allowed
  /// of what is later taken a column at a time.
  static constexpr size_t kMostKeptAside = 64;
  static constexpr size_t kMostColumns = 512;

  /// The new values of one field, for the lanes that have `written` it on their own rows, or on their
  /// SharedRow.
  struct Shadow {
    FieldId field;
    bool isShared = false;
    Buffer cells;
    Mask written;
    /// The cells of the other lanes have been filled in with their old values.
    bool isWhole = false;
  };
  /// One store to a keyed field of the lanes' own rows.
  struct KeyedShadow {
    FieldId field;
    Mask written;
    Values keys;
    Buffer keyStorage;
    Buffer cells;
  };
  /// One addition to a field that lanes do nothing else with.
  struct Addition {
    /// Outside a system's totals, amounts and cells are so small that no order of adding overflows.
    static constexpr int64_t kLargestCell = int64_t{1} << 61;
    static constexpr int64_t kLargestAmount = kLargestCell / kLanes / kMostColumns;

    FieldId field;
    Mask lanes;
    /// For each lane, a Column::cellOf() in 32 bits.
    Buffer cells;
    Buffer amounts;
  };
  /// An instruction that is to be run for some lanes when they commit, with the values of a, b and c.
  struct Postponed {
    const Operation* operation;
    Mask lanes;
    std::array<Values, 3> operands;
    std::array<Buffer, 3> storage;
  };
  /// An event or action that lanes fired, kept when measuring.
  struct Fired {
    EntryId entry;
    Mask lanes;
    Buffer members;
  };

  /// The lanes that ran, and those of them that must be run again a row at a time. A lane is *deferred* when
  /// it meets an error, a limit, or anything that a batch cannot do.
  Mask started;
  Mask deferred;
  /// Each is null for all 0: the members, work and steps that a lane used, and what it added to its Fold's
  /// sum.
  Buffer members;
  Buffer work;
  Buffer steps;
  Buffer sum;
  /// What each lane of a query has returned, in cells of its type's size.
  Buffer values;
  /// Each lane's SharedRow, if the plan has one.
  Buffer sharedRows;
  /// It is the same for all, so only the last write counts.
  bool isCarried = false;
  llvm::SmallVector<Shadow, 4> shadows;
  llvm::SmallVector<Postponed, 2> postponed;
  /// In the order that they were made.
  std::vector<KeyedShadow> keyedShadows;
  std::vector<Addition> additions;
  std::vector<Fired> fired;
  /// What deferred the most lanes at once, unless that was an error or a limit.
  ScriptCost::Hindrance hindrance;
};

} // namespace bsm
