#pragma once

#include "runtime/bundle/verifier.h"
#include "runtime/game_options.h"
#include "runtime/migration.h"
#include "runtime/report.h"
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
  /// Runs a probe on a live row of its scope, now, as one evaluation.
  Evaluation evaluate(EntryId probe, Slot row);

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

  /// Oldest first. Once their triggers have used up `day_work` or `steps`, options are listed untested.
  std::vector<WaitingEvent> waitingEvents() const;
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
