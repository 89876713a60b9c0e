#include "runtime/day/systems.h"

#include "runtime/bundle/access.h"

#include <llvm/Support/Threading.h>

namespace bsm {
namespace {

/// A job is a run of portions, so that small portions cost little. More jobs than threads even out the load.
constexpr size_t kJobsPerThread = 16;

/// Visits the memory that holds those fields of those rows.
void forEachPart(const World& world, std::span<const FieldId> fields, SlotRange rows, auto visit) {
  for (const FieldId field : fields) {
    const Column& column = world.column(field);
    const auto visitKey = [&](uint32_t key) {
      visit(std::span(column.address(column.cellOf(rows.first, key)),
                      column.address(column.cellOf(rows.end, key))));
    };
    column.isKeyed() ? world.forEachKey(field, visitKey) : visitKey(0);
  }
}

} // namespace

struct SystemRunner::Worker {
  Worker(GameState& state, const Linkage& linkage, const GameOptions& options)
      : interpreter(state, linkage, options) {}

  Interpreter interpreter;
  /// The fields that the portion may write, as they were before it.
  std::vector<char> backup;
  /// Of the running system, if `hasAdditions`; and of a portion that may yet lose them.
  Additions additions;
  Additions portionAdditions;
  bool hasAdditions = false;
};

SystemRunner::SystemRunner(GameState& state, const Linkage& linkage, GameOptions options)
    : state_(state), linkage_(linkage), options_(std::move(options)),
      workers_(llvm::hardware_concurrency(options_.threads).compute_thread_count()), team_(workers_.size()) {}

SystemRunner::~SystemRunner() = default;

const SystemRunner::Writes& SystemRunner::writesOf(EntryId system) {
  const auto [found, isNew] = writes_.try_emplace(system);
  if (isNew) {
    const FieldAccess access = findAccess(state_.bundle, state_.bundle.entries[system]);
    found->second = {&state_.bundle.entries[system],
                     {access.ownWrites.begin(), access.ownWrites.end()},
                     access.totalled,
                     access.movesOwn};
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
    Worker& worker = workerFor(thread, writes);
    // Filled apart from their neighbours, which other threads are writing.
    Journal ownJournal;
    MoveQueue ownQueue = std::move(spareQueues_[firstQueue + job]);
    ownQueue.truncate(0);
    worker.interpreter.journal = &ownJournal;
    worker.interpreter.select(system);
    for (size_t index = portions.size() * job / jobs; index < portions.size() * (job + 1) / jobs; ++index)
      runPortion(worker, portions[index], writes, state_.limits().dayWork / portions.size(), ownQueue);
    journals[job] = std::move(ownJournal);
    queues[firstQueue + job] = std::move(ownQueue);
  });

  for (const FieldId field : writes.fields)
    world.reindex(field);
  for (const Journal& part : journals)
    journal.append(part);
  landAdditions(journal, state_.bundle.entries[system].site);
}

SystemRunner::Worker& SystemRunner::workerFor(unsigned thread, const Writes& writes) {
  if (!workers_[thread])
    workers_[thread] = std::make_unique<Worker>(state_, linkage_, options_);
  Worker& worker = *workers_[thread];
  if (!writes.totalled.empty() && !std::exchange(worker.hasAdditions, true)) {
    const size_t rows =
        state_.world.rows(writes.system->scope).liveCount / writes.system->spreadOn(state_.day);
    worker.additions.begin(state_.world, writes.totalled, rows / workers_.size());
    if (writes.moves)
      worker.portionAdditions.begin(state_.world, writes.totalled);
  }
  worker.interpreter.additions = !worker.hasAdditions ? nullptr
                                 : writes.moves       ? &worker.portionAdditions
                                                      : &worker.additions;
  return worker;
}

void SystemRunner::landAdditions(Journal& journal, SiteId site) {
  Additions* all = nullptr;
  for (const auto& worker : workers_) {
    if (!worker || !std::exchange(worker->hasAdditions, false))
      continue;
    if (all)
      all->take(worker->additions);
    else
      all = &worker->additions;
  }
  if (all)
    all->land(state_.world, journal, site);
}

void SystemRunner::runPortion(Worker& worker, SlotRange rows, const Writes& writes, uint64_t allowance,
                              MoveQueue& queue) {
  worker.backup.clear();
  if (writes.moves)
    forEachPart(state_.world, writes.fields, rows,
                [&](std::span<char> bytes) { llvm::append_range(worker.backup, bytes); });
  const size_t queuedBefore = queue.size();
  Portion portion{&queue, workers_.size()};
  worker.interpreter.portion = &portion;
  worker.interpreter.runRows(rows.first, rows.end, allowance, writes.system->spreadOn(state_.day));
  worker.interpreter.portion = nullptr;
  if (writes.moves && worker.hasAdditions)
    portion.faulted ? worker.portionAdditions.clear() : worker.additions.take(worker.portionAdditions);
  if (!portion.faulted)
    return;
  queue.truncate(queuedBefore);
  const char* old = worker.backup.data();
  forEachPart(state_.world, writes.fields, rows, [&](std::span<char> bytes) {
    std::copy_n(std::exchange(old, old + bytes.size()), bytes.size(), bytes.begin());
  });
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
    for (const auto& [system, writes] : writes_)
      costs[system].add(worker->interpreter.costs[system]);
  }
}

} // namespace bsm
