#pragma once

#include "runtime/day/systems.h"
#include "runtime/queries/queries.h"
#include "runtime/wasm/host/host.h"

namespace bsm {

/// Runs the phases of each day in their order.
class Scheduler {
public:
  Scheduler(GameState& state, const GameOptions& options);

  /// Runs the `on_start` rules, as day 0, on a world that has just been populated.
  void start();
  /// Runs each of these actions on all of its rows, between days.
  void runActions(std::span<const std::string> names);
  void step();
  /// Each of these runs between days.
  Judgement apply(const Command& command);
  std::vector<ScriptError> runProbe(EntryId probe, Slot row);

  Queries& queries() { return queries_; }
  IdVector<EntryId, ScriptCost> costs() const;

  const DayReport& report() const { return journal_.report; }

private:
  void beginDay();
  void runCommands();
  /// Adds its outcome to the report. Its statements may take that many steps.
  Judgement runCommand(const Command& command, uint64_t position, uint64_t steps);
  void runTimers();
  void runTimer(const Timer& timer, uint64_t position, uint64_t& spent);
  void runDue(EntryPoint::Kind kind);
  /// On one row in `spread`.
  void runRule(EntryId id, uint32_t spread = 1);
  void runSystems();
  /// False once the day has passed `day_steps`. Otherwise it counts the rule's rows.
  bool mayStart(const EntryPoint& entry, uint32_t spread);
  /// Between evaluations.
  void compact(bool atEndOfDay);
  void relink();

  GameState& state_;
  Linkage linkage_;
  Journal journal_;
  bool dayIsCutShort_ = false;
  /// The members and work of the refused triggers that have been run again today, to find their reasons.
  uint64_t explainedWork_ = 0;
  /// The world's revision when compact() last looked.
  uint64_t compactedAt_ = 0;
  Interpreter interpreter_;
  SystemRunner systems_;
  Queries queries_;
  /// Null if the bundle has no module.
  std::unique_ptr<wasm::Host> wasm_;
  /// The entry points that start by themselves, by kind and in load order.
  std::map<EntryPoint::Kind, std::vector<EntryId>> scheduled_;
};

} // namespace bsm
