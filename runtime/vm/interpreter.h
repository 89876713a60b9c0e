#pragma once

#include "runtime/evaluation/cursor.h"
#include "runtime/evaluation/linkage.h"
#include "runtime/evaluation/log_line.h"
#include "runtime/evaluation/offers.h"
#include "runtime/evaluation/scope_names.h"
#include "runtime/game_options.h"
#include "runtime/state/additions.h"
#include "runtime/state/moves.h"
#include "runtime/vm/pace.h"
#include "support/stopwatch.h"

#include <functional>

namespace bsm {

class Batcher;

/// Where a system's portion puts its moves.
struct Portion {
  MoveQueue* queue = nullptr;
  /// How many threads share the system's rows.
  size_t threads = 1;
  uint64_t requests = 0;
  /// It asked for more than `move_requests`.
  bool faulted = false;
};

/// Runs evaluations, one row at a time. Calls and fires take no native stack. Each thread has its own.
class Interpreter {
public:
  Interpreter(GameState& state, const Linkage& linkage, const GameOptions& options);
  ~Interpreter();

  /// If measuring, adds its lifetime to an entry point's cost.
  class Timing {
  public:
    Timing(Interpreter& interpreter, EntryId entry) : cost_(interpreter.costs[entry]) {
      if (interpreter.measure_)
        clock_.emplace();
    }
    ~Timing() { cost_.ms += clock_ ? clock_->ms() : 0; }

  private:
    ScriptCost& cost_;
    std::optional<Stopwatch> clock_;
  };

  /// What is run while it lives shares this many steps, which are then added to the journal's. Once they are
  /// used up, every statement that counts stops its evaluation.
  class Allowance {
  public:
    Allowance(Interpreter& interpreter, uint64_t steps) : interpreter_(interpreter), steps_(steps) {
      interpreter.stepsLeft_ = steps;
    }
    Allowance(const Allowance&) = delete;
    ~Allowance() { interpreter_.journal->steps += steps_ - interpreter_.stepsLeft_; }

  private:
    Interpreter& interpreter_;
    const int64_t steps_;
  };
  bool isOutOfSteps() const { return stepsLeft_ < 0; }
  /// Uses up steps outside an evaluation.
  void takeSteps(uint64_t steps) { stepsLeft_ = std::max<int64_t>(stepsLeft_ - steps, -1); }

  /// Names the entry point of the evaluations that follow. `position` is 0, or tells a day's commands and
  /// timers from one another.
  void select(EntryId entry, uint64_t position = 0);
  /// One whole evaluation on a live row, unless the event is passed over there. Gives its members plus work.
  uint64_t run(Slot row, std::span<const SavedValue> saved = {});
  /// An evaluation on each live row of the slots [first, end), until their members plus work
  /// pass `allowance`. They have an Allowance of steps of their own. It takes only the one in `spread` whose
  /// day it is.
  void runRows(Slot first, Slot end, uint64_t allowance, uint32_t spread);

  /// An evaluation in parts. One that is `resumed` was entered when its event began to wait.
  void begin(Slot row, std::span<const SavedValue> saved, bool resumed);
  /// Gives nothing if it stops on an error, after which only end() may follow.
  std::optional<int64_t> call(FunctionId function) { return call(function, row_); }
  /// The same, for a function whose root is another row than the evaluation's.
  std::optional<int64_t> call(FunctionId function, Slot root);
  uint64_t end();

  /// Between evaluations: forgets every slot that it holds.
  void relink();

  /// As LogLine::translate.
  void translateWith(decltype(LogLine::translate) translate) { line_.translate = std::move(translate); }

  /// Called when it has compacted a table in an evaluation, for others who hold slots.
  std::function<void()> afterCompaction;

  Journal* journal = nullptr;
  /// Set while a system runs.
  Portion* portion = nullptr;
  /// Set while a system runs that adds into other rows.
  Additions* additions = nullptr;
  std::vector<TraceEvent>* trace = nullptr;
  /// Kept if measuring. An outermost entry point's time needs a Timing.
  IdVector<EntryId, ScriptCost> costs;

private:
  /// The instructions: those that compute and steer, and those that change the world.
  friend struct Machine;
  friend struct Effects;
  friend class Batcher;
  friend class Previewer;

  struct Frame {
    /// The Call or Fire that made the next frame; null in the innermost.
    const Operation* call = nullptr;
    FunctionId function;
    /// Where its registers and scans start.
    size_t registers = 0;
    size_t scans = 0;
  };
  /// An entry point that has been entered and not left.
  struct RunningEntry {
    EntryId entry;
    uint64_t level = 0;
    int64_t membersLeft = 0;
    /// Of the row that it was fired on.
    uint64_t serial = 0;
  };
  struct alignas(kCacheLine) RunningScan {
    Cursor cursor;
    /// 1, or 0 for members that have been charged already.
    int64_t charge = 1;
    std::vector<Slot> copy;
    /// Counts down to the member at which a batch is tried. From 0, that is never reached.
    size_t untilBatch = 0;
    BatchPace pace;
  };

  /// Whether the rest of the rows are not to be run.
  bool isHalted() const { return isOutOfSteps() || (portion && portion->faulted); }
  /// Those of the slots [first, end) on which the selected entry point is due.
  Cursor dueRows(Slot first, Slot end);
  /// Of the row that the evaluation began on.
  uint64_t serial() const;
  /// That of the innermost event or action, for an error.
  RowRef currentRow() const;
  /// `number(field, row)` reads a hidden cell.
  [[gnu::always_inline]] bool isPassedOver(const EntryPoint& entry, Slot row, auto number) const {
    return (entry.cooldown && number(entry.cooldown, row) > Fixed::whole(state_.day).raw) ||
           (entry.hasRun && number(entry.hasRun, kWorldRow) != 0);
  }
  [[gnu::always_inline]] bool isPassedOver(const EntryPoint& entry, Slot row) const {
    return isPassedOver(entry, row, [&](FieldId field, Slot of) { return world_.column(field).number(of); });
  }
  /// Counts an event or action as entered at `level`. False if a limit stops that.
  bool charge(uint64_t level, SiteId site);
  void leave();
  /// Compacts a table in the middle of an evaluation, and renumbers every slot that it holds.
  void compact(TableId table);
  /// Drops what an evaluation that has failed leaves behind.
  void unwind();
  int64_t* pushFrame(FunctionId function);
  size_t makeRegisters(FunctionId function);
  /// Leaves the running frame for its caller's, or for none.
  void popFrame() {
    spareRegisters_[frame_.function].push_back(frame_.registers);
    frame_ = callers_.empty() ? Frame() : callers_.pop_back_val();
  }
  [[gnu::cold]] void fail(ErrorKind limit, SiteId site);
  [[gnu::cold]] void failArithmetic(const Operation* operation, std::string_view fault);
  uint32_t positionOf(const Operation* operation) const { return operation - code_; }
  SiteId siteOf(const Operation* operation) const { return bundle_.codeSites[positionOf(operation)]; }
  Type typeOf(Register value) const { return bundle_.functions[frame_.function].registers[value].type; }
  Draws& draws();

  GameState& state_;
  World& world_;
  const Bundle& bundle_;
  const Linkage& linkage_;
  const Operation* const code_;
  const Limits limits_;
  const bool measure_;

  EntryId entry_;
  const EntryPoint* selected_ = nullptr;
  uint64_t drawSource_ = 0;

  /// -1 once a statement has been refused.
  int64_t stepsLeft_ = 0;
  /// A limit has been met or slots have changed, so runRows() must see how it is to go on.
  bool isInterrupted_ = false;
  bool rowsHaveMoved_ = false;
  uint32_t spread_ = 1;
  /// What dueRows() walks, for a rule that is spread.
  std::vector<Slot> spreadRows_;

  // The running evaluation.
  /// kNoRow once that row has been destroyed and its slot given up.
  Slot row_ = kNoRow;
  uint64_t serialOfGoneRow_ = 0;
  int64_t membersLeft_ = 0;
  int64_t workLeft_ = 0;
  bool failed_ = false;
  int64_t result_ = 0;
  std::optional<Draws> draws_;
  ScopeNames saved_;
  Offers offers_;
  /// `membersLeft_` when offers were last ranked.
  int64_t membersLeftAtRanking_ = 0;
  llvm::SmallVector<TraitChange, 4> traits_;
  Fixed multiplier_ = Fixed::whole(1);
  LogLine line_;
  size_t queuedBefore_ = 0;
  /// Outside a system, a move applies at once.
  MoveQueue moveInHand_;

  /// Between calls, the outermost stays for the next row.
  Frame frame_;
  llvm::SmallVector<Frame, 0> callers_;
  /// The selected entry point, then those that it has fired.
  std::vector<RunningEntry> chain_;
  std::vector<Stopwatch> clocks_;
  /// A function keeps its registers from one call to the next, so that a call does not cost the number of its
  /// constants.
  std::vector<int64_t> registers_;
  /// Whose they all are, in order; and where those start that each function is not using.
  std::vector<FunctionId> registerOwners_;
  IdVector<FunctionId, llvm::SmallVector<size_t, 1>> spareRegisters_;
  std::vector<RunningScan> scans_;
  /// The first instruction of the outermost frame's function.
  const Operation* start_ = nullptr;
  /// Null if it is to run only a row at a time.
  std::unique_ptr<Batcher> batcher_;
};

} // namespace bsm
