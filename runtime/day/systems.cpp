#include "runtime/day/systems.h"

#include "runtime/bundle/access.h"

#include <llvm/Support/Threading.h>

namespace bsm {
namespace {

/// A job is a run of portions, so that small portions cost little. More jobs than threads even out the load.
constexpr size_t kJobsPerThread = 16;

std::span<char> bytesOf(const Column& column, SlotRange rows) {
  return {column.address(rows.first), column.address(rows.end)};
}

} // namespace

struct SystemRunner::Worker {
  Worker(GameState& state, const Linkage& linkage, const GameOptions& options)
      : interpreter(state, linkage, options) {}

  Interpreter interpreter;
  /// The fields that the portion may write, as they were before it.
  std::vector<char> backup;
};

SystemRunner::SystemRunner(GameState& state, const Linkage& linkage, GameOptions options)
    : state_(state), linkage_(linkage), options_(std::move(options)),
      workers_(llvm::hardware_concurrency(options_.threads).compute_thread_count()), team_(workers_.size()) {}

SystemRunner::~SystemRunner() = default;

const SystemRunner::Writes& SystemRunner::writesOf(EntryId system) {
  const auto [found, isNew] = writes_.try_emplace(system);
  if (isNew) {
    const Bundle& bundle = state_.bundle;
    const FieldAccess access =
        findAccess(bundle, bundle.codeOf(bundle.functions[bundle.entries[system].body]), kRoot);
    found->second = {{access.ownWrites.begin(), access.ownWrites.end()}, access.movesOwn};
  }
  return found->second;
}

void SystemRunner::run(EntryId system, Journal& journal, std::vector<MoveQueue>& queues) {
  World& world = state_.world;
  const std::vector<SlotRange> portions =
      cutIntoPortions(world.rows(state_.bundle.entries[system].scope), state_.bundle.settings.portionRows);
  const Writes& writes = writesOf(system);
  for (const FieldId field : writes.fields)
    world.unindex(field);

  const size_t jobs = std::min(portions.size(), workers_.size() * kJobsPerThread);
  std::vector<Journal> journals(jobs);
  const size_t firstQueue = queues.size();
  queues.resize(firstQueue + jobs);
  spareQueues_.resize(std::max(spareQueues_.size(), queues.size()));
  team_.run(jobs, [&](size_t job, unsigned thread) {
    std::unique_ptr<Worker>& worker = workers_[thread];
    if (!worker)
      worker = std::make_unique<Worker>(state_, linkage_, options_);
    // Filled apart from their neighbours, which other threads are writing.
    Journal ownJournal;
    MoveQueue ownQueue = std::move(spareQueues_[firstQueue + job]);
    ownQueue.truncate(0);
    worker->interpreter.journal = &ownJournal;
    worker->interpreter.select(system);
    for (size_t index = portions.size() * job / jobs; index < portions.size() * (job + 1) / jobs; ++index)
      runPortion(*worker, portions[index], writes, state_.limits().dayWork / portions.size(), ownQueue);
    journals[job] = std::move(ownJournal);
    queues[firstQueue + job] = std::move(ownQueue);
  });

  for (const FieldId field : writes.fields)
    world.reindex(field);
  for (const Journal& part : journals)
    journal.append(part);
}

void SystemRunner::runPortion(Worker& worker, SlotRange rows, const Writes& writes, uint64_t allowance,
                              MoveQueue& queue) {
  worker.backup.clear();
  if (writes.moves) {
    for (const FieldId field : writes.fields) {
      const std::span<char> bytes = bytesOf(state_.world.column(field), rows);
      worker.backup.insert(worker.backup.end(), bytes.begin(), bytes.end());
    }
  }
  const size_t queuedBefore = queue.size();
  Portion portion{&queue, workers_.size()};
  worker.interpreter.portion = &portion;
  worker.interpreter.runRows(rows.first, rows.end, allowance);
  worker.interpreter.portion = nullptr;
  if (!portion.faulted)
    return;
  queue.truncate(queuedBefore);
  const char* old = worker.backup.data();
  for (const FieldId field : writes.fields) {
    const std::span<char> bytes = bytesOf(state_.world.column(field), rows);
    std::copy_n(std::exchange(old, old + bytes.size()), bytes.size(), bytes.begin());
  }
}

void SystemRunner::relink() {
  for (const auto& worker : workers_)
    if (worker)
      worker->interpreter.relink();
}

void SystemRunner::addCosts(IdVector<EntryId, ScriptCost>& costs) const {
  for (const auto& worker : workers_) {
    if (!worker)
      continue;
    for (const auto& [system, writes] : writes_) {
      const ScriptCost& part = worker->interpreter.costs[system];
      costs[system].calls += part.calls;
      costs[system].members += part.members;
      costs[system].maxMembers = std::max(costs[system].maxMembers, part.maxMembers);
    }
  }
}

} // namespace bsm
