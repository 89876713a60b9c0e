#pragma once

#include "runtime/day/systems.h"
#include "runtime/wasm/host/host.h"

namespace bsm {

/// Runs the phases of each day in their order.
class Scheduler {
public:
  Scheduler(GameState& state, const GameOptions& options);

  /// Runs the `on_start` rules, as day 0.
  void start();
  void step();
  Evaluation evaluate(EntryId probe, Slot row);
  /// The names of the options that a waiting event offers now.
  std::vector<std::string> availableOptions(const Timer& waiting);
  IdVector<EntryId, ScriptCost> costs() const;

  const DayReport& report() const { return journal_.report; }

  /// For the next step.
  std::vector<Command> commands;

private:
  void runCommands();
  void runTimers();
  void runTimer(const Timer& timer, uint64_t position, uint64_t& spent);
  void runDue(EntryPoint::Kind kind);
  void runSystems();

  GameState& state_;
  Linkage linkage_;
  Journal journal_;
  Interpreter interpreter_;
  SystemRunner systems_;
  /// Null if the bundle has no module.
  std::unique_ptr<wasm::Host> wasm_;
  /// The entry points that start by themselves, by kind and in load order.
  std::map<EntryPoint::Kind, std::vector<EntryId>> scheduled_;
};

} // namespace bsm
