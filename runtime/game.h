#pragma once

#include "runtime/answers.h"
#include "runtime/bundle/verifier.h"
#include "runtime/game_options.h"
#include "runtime/migration.h"
#include "runtime/world/world.h"

namespace llvm {
class raw_ostream;
}

namespace bsm {

struct GameState;
class Scheduler;

/// One running game: all that an engine, the command line or a test needs of the runtime. Games share nothing
/// that changes, and each is used by one thread at a time.
class Game {
public:
  /// A new game, with its `on_start` rules run.
  explicit Game(SharedBundle bundle, const GameOptions& options = {});
  /// Resumes from the bytes of a save. Throws Failure if they are damaged, or of another format or mod set.
  Game(SharedBundle bundle, std::string_view save, const GameOptions& options);
  /// Carries a save of the same game into content that may have changed, and runs the `on_migrate` actions
  /// that are new to it. Throws Failure if it is damaged, of another game, or of format 1 and another mod
  /// set.
  static Game migrate(SharedBundle bundle, std::string_view save, const GameOptions& options);
  Game(Game&&) noexcept;
  Game& operator=(Game&&) noexcept;
  ~Game();

  /// Makes it a new game, as the first constructor does, without linking its code or compiling its wasm
  /// again.
  void restart(uint64_t seed);

  /// Queues a command for the next step. A save holds the queue.
  void submit(Command command);
  /// Runs the next day.
  const DayReport& step();
  /// Of the last step; before the first, of a new game's start or a migration's actions.
  const DayReport& report() const;
  /// Null unless migrate() made this game.
  const Migration* migration() const { return migration_ ? &*migration_ : nullptr; }

  /// Runs a command now, between days, and adds it to the report. It has steps only if its trigger fails.
  Judgement apply(const Command& command);
  /// As writeEngineColumn().
  void writeColumn(FieldId field, uint32_t key, const void* cells);
  /// Runs a Probe on a live row of its scope, now, as one evaluation, and gives its errors.
  std::vector<ScriptError> runProbe(EntryId probe, Slot row);

  // Questions, none of which leaves a trace. Queries describes them.
  Evaluation evaluate(EntryId query, Slot row) const;
  Evaluation explain(EntryId query, Slot row) const;
  std::vector<ScriptError> evaluateColumn(EntryId query, std::span<int64_t> values) const;
  bool wouldPass(const Command& command) const;
  Judgement judge(const Command& command) const;
  /// Throws Failure for a command that is refused before its trigger, or that runs no script.
  Preview preview(const Command& command) const;
  void forEachWaitingEvent(bool withText, llvm::function_ref<void(WaitingEvent)> visit) const;
  std::vector<WaitingEvent> waitingEvents(bool withText = false) const;
  std::string_view plainText(std::string_view key) const;

  /// Of their texts. Throws Failure unless it is one of Bundle::languages.
  void setLanguage(std::string_view name);
  size_t language() const;

  const Bundle& bundle() const;
  const World& world() const;
  int64_t day() const;
  uint64_t seed() const;
  bool ironman() const;
  /// Whether a failed call has stopped the mod of one of the bundle's modules.
  bool isStopped(const WasmModule& module) const;

  /// A row's name in the setup, or `~` and its serial.
  std::string rowId(TableId table, Slot row) const;
  /// As a script names a row, which need not be live: `country:blue`, or `world`.
  std::string pathOf(RowRef row) const;
  /// kNoRow unless a live row has that id.
  Slot findRow(TableId table, std::string_view id) const;
  /// As GameState's.
  std::string spell(TypedValue value) const;
  std::string show(std::optional<TypedValue> value) const;
  /// `file:line:column: error[kind]: message (on row)`.
  std::string describe(const ScriptError& error) const;

  /// By name, `ai` included.
  std::vector<PlayerReport> players() const;
  /// Since this object was made. All 0 without GameOptions::measureScripts.
  IdVector<EntryId, ScriptCost> costs() const;

  /// Covers all that a save holds, but for the queued commands.
  uint64_t checksum() const;
  /// What the checksum is made of, to find where two games differ. Parts that are empty or all 0 are left
  /// out.
  std::vector<PartChecksum> partChecksums() const;

  /// The bytes of a save.
  std::string save() const;
  /// The live rows, as JSON.
  void dump(llvm::raw_ostream& out) const;

private:
  explicit Game(std::unique_ptr<GameState> state, const GameOptions& options);

  std::unique_ptr<GameState> state_;
  std::unique_ptr<Scheduler> scheduler_;
  std::optional<Migration> migration_;
};

/// The instruction sets that batches can use on this machine, best first.
std::vector<std::string> instructionSets();

} // namespace bsm
