#pragma once

#include "runtime/vm/interpreter.h"
#include "runtime/world/portions.h"
#include "support/parallel.h"

namespace bsm {

/// Runs systems, with their portions in parallel. Nothing that they leave depends on the threads.
class SystemRunner {
public:
  SystemRunner(GameState& state, const Linkage& linkage, GameOptions options);
  ~SystemRunner();

  /// Appends the system's requests to `queues`.
  void run(EntryId system, Journal& journal, std::vector<MoveQueue>& queues);

  /// Takes queues that have been applied, so that the next day need not ask for their memory again.
  void reuse(std::vector<MoveQueue> queues) { spareQueues_ = std::move(queues); }

  void relink();
  void addCosts(IdVector<EntryId, ScriptCost>& costs) const;

private:
  struct Worker;
  /// What a system changes.
  struct Writes {
    const EntryPoint* system = nullptr;
    std::vector<FieldId> fields;
    std::vector<FieldId> totalled;
    bool moves = false;
  };

  const Writes& writesOf(EntryId system);
  /// That of a thread, ready for the system.
  Worker& workerFor(unsigned thread, const Writes& writes);
  void landAdditions(Journal& journal, SiteId site);
  void runPortion(Worker& worker, SlotRange rows, const Writes& writes, uint64_t allowance, MoveQueue& queue);

  GameState& state_;
  const Linkage& linkage_;
  const GameOptions options_;
  llvm::DenseMap<EntryId, Writes> writes_;
  std::vector<MoveQueue> spareQueues_;
  /// One for each thread, made when it first runs a portion.
  std::vector<std::unique_ptr<Worker>> workers_;
  ThreadTeam team_;
};

} // namespace bsm
