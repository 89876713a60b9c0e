#pragma once

#include "runtime/batch/batch_result.h"
#include "runtime/batch/hindrances.h"
#include "runtime/batch/kernels.h"
#include "runtime/batch/plan.h"
#include "runtime/batch/read_ahead.h"
#include "runtime/batch/register_use.h"
#include "runtime/evaluation/cursor.h"
#include "runtime/evaluation/scope_names.h"
#include "runtime/state/additions.h"
#include "runtime/state/game_state.h"

#include <unordered_map>

namespace bsm {

/// Runs bytecode on many lanes at once, without changing the world. The lanes that take a jump are *parked*
/// at its target, and join the rest when those get there:
///   0  IfLess  r3, r4, -> 2     lanes a, b and c are active; b jumps
///   1  Add     r5, r5, 1        a and c
///   2  Return  r5               a, b and c
/// Its functions are declared below by the file that holds them. docs/bytecode.md defines the words.
class Executor {
public:
  /// What a run of batches has in common.
  struct Job {
    const Plan* plan = nullptr;
    /// How many rows are likely to be run before forget() is next called.
    double horizon = 0;
    /// A batch that would visit more members than this, in all its lanes, defers them all.
    int64_t fuel = 0;
    /// The same, for working out one region for every parent row.
    int64_t memoFuel = 0;
    /// For the rows of an entry point.
    uint64_t drawSource = 0;
    bool inSystem = false;
    /// For the members of a Fold: the evaluation's names.
    const ScopeNames* saved = nullptr;
    /// Null unless they are a system's that adds into other rows.
    const Additions* additions = nullptr;
  };

  /// Time spent in fired entry points is added to `costs`, if there are any.
  Executor(const GameState& state, const Linkage& linkage, const Kernels& kernels,
           IdVector<EntryId, ScriptCost>* costs);

  BatchResult runEntry(const Job& job, EntryId id, Cursor::Run rows);
  /// `registers` are those of the function that holds the Fold.
  BatchResult runFold(const Job& job, FunctionId function, const Instruction* fold, const int64_t* registers,
                      Cursor::Run members);

  /// Drops the results that were kept for parent rows, as the world may have changed.
  void forget() { memos_.clear(); }
  const Region& regionOf(FunctionId function, const Instruction* start);

  /// Whether the day leaves any effort for more batches and their plans. See spend().
  bool hasEffortLeft();
  /// Counts the effort of having found it: many rules may each reach the same large code.
  void spendOn(const FieldAccess& access);

  /// Whether a batch can run the function from here.
  bool canEnter(FunctionId function);

private:
  using Buffer = LanePool::Buffer;

  /// Folds nest no deeper than this. Each level holds two parts of a sum, both within kSafeSum, and this many
  /// parts cannot add up to an overflow.
  static constexpr unsigned kDeepestFold = 6;

  /// A register. If it holds rows, even its inactive lanes hold valid slots, so a load need not skip them.
  struct Lanes : Values {
    Buffer storage;
    /// Each lane holds the row that it is being run for, so it must see the writes that are kept aside for
    /// that row.
    bool isOwnRow = false;
    /// If the lanes hold consecutive slots, the first of them; otherwise kNoRow.
    Slot firstSlot = kNoRow;
    /// It has not been written, so no lane needs what it holds.
    bool isUnset = false;

    Lanes() = default;
    explicit Lanes(const Values& values) : Values(values) {}
    explicit Lanes(Buffer numbers) : Values{numbers.get()}, storage(std::move(numbers)) {}
  };

  /// One set of lanes: the batch's own, the members of a scan inside it, or the rows of a whole table.
  struct Group {
    enum class Kind : uint8_t { Batch, Members, Table };
    Kind kind;
    size_t count;
    /// How many more groups are likely to run the same code, which tells whether a Memo will pay.
    double repeats;
    unsigned depth = 0;
    /// For Members: for each member, the batch's lane whose scan it is in. Null if nothing needs that, or
    /// inside a Table.
    const Slot* origins = nullptr;
    Mask deferred;
    Buffer members;
    Buffer steps;
  };

  struct Frame {
    Group& group;
    FunctionId function;
    Mask active;
    llvm::SmallVector<Lanes, 32> registers;
    /// The lanes that wait at each position. The nearest position is last.
    llvm::SmallVector<std::pair<uint32_t, Mask>, 4> parked;
    /// The register in which a Fold's lanes add up their share, or 0.
    Register sum = 0;
    /// The lanes that have added to it. Until completeSum(), the others may hold anything, and count as 0.
    Mask summed;
    bool isSumComplete = true;
    Mask returned;
    Lanes result;
    /// For `action_depth`: the level of the running event or action, and which of the two it is.
    uint64_t level = 0;
    bool inAction = false;
    /// If set, it is called before each instruction.
    llvm::function_ref<void(const Frame&, const Instruction&)> watch;
  };

  /// A region's results for every row of a parent table, by slot. Where a million pops each ask for the
  /// people in their `location`, one pass finds that for 2,000 provinces, and each pop then looks it up. It
  /// looks up what the region would have charged too, and whether it would have jumped out or failed.
  struct Memo {
    static constexpr uint8_t kDeferred = UINT8_MAX;
    bool isUsable = true;
    /// Whether any value is other than 0, and any outcome kDeferred.
    bool hasValues = false;
    bool hasFaults = false;
    std::vector<int64_t> values;
    /// These three are empty for all 0. An outcome is kDeferred, or 1 more than a position in `exits`.
    std::vector<int64_t> members;
    std::vector<int64_t> steps;
    std::vector<uint8_t> outcomes;
    llvm::SmallVector<uint32_t, 2> exits;

    /// Calls `visit(lane, outcome)` for each lane that has not run to the region's end.
    void forEachStop(const Frame& frame, auto visit);
  };

  struct SavedLanes {
    uint32_t name;
    Type type;
    /// Whose lanes these are: the batch's, unless a member has passed the name to a call.
    const Group* group;
    Mask present;
    Lanes values;
  };
  struct OfferedLanes {
    Type type;
    Mask lanes;
    Lanes values;
    /// 0 in the lanes that have not offered it.
    Buffer weights;
  };

  // executor.cpp
  Frame makeFrame(Group& group, FunctionId function, const Mask& active) const;
  void begin(const Job& job, Cursor::Run rows);
  BatchResult finish(Group& group);
  /// Points a register at rows, and gives the lanes of those that are live.
  Mask loadRows(Lanes& lanes, TableId table, Cursor::Run rows);
  void run(Frame& frame, uint32_t position, uint32_t end);
  /// Runs one instruction, and gives the position of the next.
  uint32_t execute(Frame& frame, uint32_t position);
  static void defer(Frame& frame, const Mask& lanes);
  /// Defers lanes, by default the active ones, for an instruction that a batch cannot run for them.
  void refuse(Frame& frame, const Instruction& instruction, std::string_view why, const Mask& lanes);
  void refuse(Frame& frame, const Instruction& instruction, std::string_view why) {
    refuse(frame, instruction, why, frame.active);
  }
  static void park(Frame& frame, uint32_t target, const Mask& lanes);
  /// Gives the register cells of its own to write. With `keep`, they start as its present values.
  template <typename Cell = int64_t>
  Cell* writable(Lanes& lanes, size_t count, bool keep) {
    makeWritable(lanes, count, keep);
    return lanes.storage.as<Cell>();
  }
  void makeWritable(Lanes& lanes, size_t count, bool keep);
  /// Puts its values in its storage, unless they are there. A column may change before a lane commits.
  const Buffer& settle(Lanes& lanes, size_t count);
  /// Whether a write to the register must leave the other lanes as they are.
  static bool keepsOthers(const Frame& frame, Register value);
  int64_t* target(Frame& frame, Register value);
  /// Points a register at cells that it does not own. If `cells` is null, every lane holds `uniform`.
  static void refer(Lanes& lanes, const void* cells, int64_t uniform = 0);
  static void setUniform(Lanes& lanes, int64_t value) { refer(lanes, nullptr, value); }
  static void share(Lanes& to, const Lanes& from);
  void assign(Frame& frame, Register to, const Lanes& from);
  void blend(Lanes& to, Values from, const Mask& lanes, size_t count);
  void arithmetic(Frame& frame, Opcode op, Register to, Values b, const Lanes& c);
  Mask compare(Opcode op, const Values& a, const Values& b, const Mask& active) const;
  /// to = cells[rows], where the cells are of the size of `to`.
  void gather(const Frame& frame, Lanes& to, const void* cells, const Lanes& rows);
  /// `cells` has one for each lane of the batch. Each member of a scan gets that of the lane whose scan it is
  /// in.
  void inherit(const Frame& frame, Lanes& to, const Buffer& cells);
  /// The same as gather(), for a column that may be sparse.
  void gatherField(const Frame& frame, Lanes& to, FieldId field, const Lanes& rows);
  void load(Frame& frame, Lanes& to, FieldId field, const Lanes& rows);
  Mask emptyRows(Frame& frame, const Lanes& rows, TableId table);
  void chargeSteps(Frame& frame, int64_t steps);
  /// Notes work that may never be committed, and so charged to no limit. Once there has been too much in a
  /// day, it gives false, and batches defer all their lanes.
  bool spend(int64_t effort);
  void countMembers(Frame& frame, const Instruction& instruction);
  void call(Frame& frame, const Instruction& instruction);
  void returnFrom(Frame& frame, const Lanes& value);
  int64_t* counter(Buffer& buffer, size_t count);
  Type typeOf(const Frame& frame, Register value) const {
    return bundle_.functions[frame.function].registers[value].type;
  }

  // effects.cpp. Each that gives a bool gives whether a batch can do it.
  BatchResult::Shadow* findShadow(FieldId field);
  void* writable(BatchResult::Shadow& shadow);
  const Buffer& wholeShadow(BatchResult::Shadow& shadow);
  bool store(Frame& frame, const Instruction& instruction);
  bool postpone(Frame& frame, const Instruction& instruction);
  /// The register's values, in cells that stay as they are.
  Lanes copyOf(const Frame& frame, Register value);
  /// The same, even if all lanes hold one value.
  Buffer cellsOf(const Frame& frame, Register value);
  bool fire(Frame& frame, const Instruction& instruction);
  /// Takes the lanes out of `frame.active` on which the event is passed over.
  void passOver(Frame& frame, const EntryPoint& entry);
  void chargeWork(Frame& frame);
  void settleWork();
  bool repeat(Frame& frame, const Instruction& instruction);

  // shared_rows.cpp
  class Forecast;
  /// Runs the code of the batch's own lanes.
  void runBody(Frame& frame, uint32_t first, uint32_t end);
  void runClaiming(Frame& frame, uint32_t first, uint32_t end);
  void runCarrying(Frame& frame, uint32_t first, uint32_t end);
  /// The lanes that have written a field of their SharedRow.
  Mask sharedWriters() const;

  // keyed.cpp
  /// The position of each lane's cell among the field's.
  Lanes locate(const Frame& frame, FieldId field, const Values& rows, const Values& keys);
  bool loadKeyed(Frame& frame, Lanes& to, const Instruction& instruction);
  /// The active lanes whose key is live.
  Mask lanesWithKey(Frame& frame, const Instruction& instruction);
  bool storeKeyed(Frame& frame, const Instruction& instruction);
  /// Whether lanes only add to it, so that they may do so in any order.
  bool isAdditive(FieldId field) const;
  bool add(Frame& frame, const Instruction& instruction);
  void hasMember(Frame& frame, const Instruction& instruction);

  // names.cpp
  /// The latest, since one that is passed hides the rest.
  SavedLanes* findSaved(uint32_t name);
  bool save(Frame& frame, const Instruction& instruction);
  void loadSaved(Frame& frame, const Instruction& instruction);
  /// Runs the function of a Call or Fire, with the names that are passed to it.
  void runCallee(const Frame& caller, const Instruction& call, Frame& callee);

  // choices.cpp
  void startDraws(const Frame& frame);
  bool draw(Frame& frame, const Instruction& instruction);
  bool chance(Frame& frame, const Instruction& instruction);
  bool offer(Frame& frame, const Instruction& instruction);
  /// False unless all are of that type.
  bool takeOffers(Frame& frame, Type type);
  bool pick(Frame& frame, const Instruction& instruction);
  bool scanBest(Frame& frame, const Instruction& instruction);

  // lockstep.cpp
  /// Whether every lane walks the same rows.
  bool sharesMembers(const Frame& frame, const Instruction& start) const;
  /// For a Fold with effects. Empty if there is none.
  std::string_view obstacleToLockstep(const Frame& frame, const Instruction& start,
                                      const Region& region) const;
  void walkInLockstep(Frame& frame, const Instruction& start, const Region& region);
  void chargeMembers(Frame& frame, int64_t members);
  void runRound(Frame& frame, const Region& region);

  // folds.cpp
  class Folder;
  void addToSum(Frame& frame, Opcode op, const Lanes& amount);
  Lanes& completeSum(Frame& frame);
  /// Defers the lanes in which a sum has left the range of kSafeSum.
  void requireSafe(Frame& frame, const Values& sum);
  void fold(Frame& frame, const Instruction& start);

  // memos.cpp
  /// Gives whether the region has been dealt with.
  bool hoist(Frame& frame, const Instruction& start);
  bool sweeps(const Instruction& start, const Region& region) const;
  const Memo* memoOf(Frame& frame, const Instruction& start, double worthPerRow);
  /// Runs a region on each slot of a table in turn, with `row` holding them, and calls `collect` with the
  /// first.
  bool runOnTable(const Frame& outer, const Instruction& start, Register row,
                  llvm::function_ref<bool(Frame&, Slot)> collect);
  bool sweep(const Frame& outer, const Instruction& start, Memo& memo);
  bool tabulate(const Frame& outer, const Instruction& start, Memo& memo);
  /// Adds what a memo holds for each lane's row to a count, and defers the lanes in which that passes
  /// `limit`.
  void chargeFrom(Frame& frame, std::span<const int64_t> kept, const Lanes& rows, Buffer& count,
                  int64_t limit);
  /// Charges, defers and parks lanes as the memo says, and gives their values.
  Lanes recall(Frame& frame, const Memo& memo, const Lanes& rows);

  const GameState& state_;
  const World& world_;
  const Bundle& bundle_;
  const Linkage& linkage_;
  const Kernels& kernels_;
  IdVector<EntryId, ScriptCost>* const costs_;
  LanePool pool_;
  ReadAhead readAhead_;
  IdVector<FunctionId, std::optional<BatchFit>> fits_;
  std::unordered_map<const Instruction*, Region> regions_;
  std::unordered_map<const Instruction*, Memo> memos_;

  int64_t effortLeft_ = 0;
  int64_t dayOfEffort_ = -1;

  // The batch in hand.
  Job job_;
  Cursor::Run rows_;
  TableId table_;
  /// The register that holds `rows_`.
  const Lanes* ownRows_ = nullptr;
  BatchResult result_;
  unsigned callDepth_ = 0;
  /// Work is added up only when it goes to other lanes than the last, which in a loop is seldom.
  struct {
    Mask lanes;
    int64_t owed = 0;
    /// No lane has done more.
    int64_t most = 0;
  } work_;
  std::vector<SavedLanes> saved_;
  std::vector<OfferedLanes> offered_;
  /// The lanes that have made any of `offered_`.
  Mask offering_;
  /// Those that are known to have been charged for a member since their last ScanBest.
  Mask chargedSinceRanking_;
  Mask drawn_;
  std::array<Draws, kLanes> draws_;
};

} // namespace bsm
