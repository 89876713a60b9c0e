#pragma once

#include "runtime/batch/executor.h"
#include "runtime/vm/interpreter.h"

namespace bsm {

/// Runs an interpreter's rows and scans in batches where that pays. A batch is only ever a shortcut: its
/// lanes are committed in order, up to the first that it could not finish, and the interpreter takes that
/// one.
class Batcher {
public:
  Batcher(Interpreter& interpreter, const Kernels& kernels);

  /// Runs the selected entry point on some of `rows`, and adds their members and work to `spent`. Gives how
  /// many rows the interpreter should run before it asks again.
  size_t runRows(Cursor& rows, uint64_t& spent, uint64_t allowance);

  /// For the running Fold, which starts at `position`: how many members the interpreter should run before it
  /// calls runMembers(). That runs some more, and answers the same question.
  size_t startFold(uint32_t position, Interpreter::RunningScan& scan);
  size_t runMembers(uint32_t position, Interpreter::RunningScan& scan, int64_t* registers);

  /// Drops what it has kept of the world.
  void forget() { running_ = {}; }

private:
  /// What the lanes of a batch may use up between them.
  struct Budget {
    int64_t left;
    /// What each lane costs besides its members and work.
    int64_t base;
    /// A Fold's running sum.
    int64_t sum = 0;
    /// Those that the lanes have taken.
    int64_t steps = 0;
    /// Each lane is an evaluation, and not a member in one.
    bool areEvaluations = false;
  };

  /// Commits lanes from `first` on, and gives the first that it did not.
  size_t commit(const BatchResult& batch, Cursor::Run rows, size_t first, Budget& budget);
  /// Pays for lanes of [first, end), and gives the first that it could not.
  size_t afford(const BatchResult& batch, size_t first, size_t end, Budget& budget) const;
  /// Runs the postponed instructions of those lanes, and gives the first whose it could not.
  /// `evaluated` are the lanes' rows, if each is an evaluation.
  size_t replay(const BatchResult& batch, size_t first, size_t end, const Cursor::Run* evaluated);
  /// The same, for a system's batch that has postponed one Move and nothing else.
  size_t replayMoves(const BatchResult::Postponed& moves, size_t first, size_t end, Cursor::Run rows);
  bool canReplay(std::span<const BatchResult::Postponed> postponed, size_t lane) const;
  /// The first lane of [first, end) that adds to a cell so large that the order could matter, or `end`.
  size_t firstUnsafeAddition(const BatchResult& batch, size_t first, size_t end) const;
  void applyAdditions(const BatchResult& batch, const Mask& committed);
  void applyShadows(const BatchResult& batch, Cursor::Run rows, const Mask& committed);
  void addCosts(const BatchResult& batch, const Mask& lanes);
  /// If measuring, notes it against the running entry points.
  void noteHindrance(ScriptCost::Hindrance found, size_t rows);
  /// `subject` is what Plan's constructor takes after the bundle.
  const Plan& planOf(Executor& executor, const void* key, const auto&... subject);

  Interpreter& vm_;
  const Kernels& kernels_;
  /// Two, since a deferred row may start a scan while the rest of its batch waits.
  Executor rowExecutor_;
  Executor memberExecutor_;
  std::unordered_map<const void*, Plan> plans_;
  /// By entry point or Fold, as `plans_` is.
  std::unordered_map<const void*, BatchRecord> records_;
  /// The entry point and day that the row executor's memos and `rowPace_` are for.
  std::pair<EntryId, int64_t> running_;
  BatchPace rowPace_;
};

} // namespace bsm
