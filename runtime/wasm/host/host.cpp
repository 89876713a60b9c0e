#include "runtime/wasm/host/host.h"

#include "runtime/vm/step_costs.h"
#include "runtime/wasm/host/requests.h"
#include "runtime/wasm/host/sandbox.h"
#include "runtime/world/portions.h"
#include "support/failure.h"

#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/Threading.h>

#include <deque>

namespace bsm::wasm {
namespace {

/// Compiled instructions are that much quicker than a script's statements.
constexpr uint64_t kFuelForAStep = 4;
/// A system's portions run in waves of this many for each thread.
constexpr size_t kPortionsPerThread = 64;

ErrorKind errorKindOf(Outcome::Kind kind) {
  switch (kind) {
  case Outcome::Kind::OutOfFuel: return ErrorKind::ModFuel;
  case Outcome::Kind::OutOfMemory: return ErrorKind::ModMemory;
  case Outcome::Kind::Trapped: return ErrorKind::ModTrap;
  case Outcome::Kind::Returned: break;
  }
  llvm_unreachable("the call did not fail");
}

class WasmtimeHost : public Host {
public:
  WasmtimeHost(GameState& state, Interpreter& interpreter, const GameOptions& options)
      : state_(state), bundle_(state.bundle), interpreter_(interpreter), measure_(options.measureScripts),
        threads_(llvm::hardware_concurrency(options.threads).compute_thread_count()), names_(state),
        sandbox_(state.limits(), bundle_.modules.size(), threads_) {
    std::vector<std::vector<std::string_view>> exports(bundle_.modules.size());
    for (const EntryPoint& entry : bundle_.entries)
      if (entry.wasm)
        exports[entry.wasm->module].push_back(entry.wasm->name);
    for (const auto& [index, module] : llvm::enumerate(bundle_.modules)) {
      try {
        sandbox_.add(module.binary, exports[index]);
      } catch (const Failure& failure) {
        throw Failure("cannot load a module of the mod `{}`: {}", nameOfMod(module), failure.what());
      }
    }
  }

  uint64_t run(EntryId id, Slot row, std::span<const SavedValue> saved, uint64_t position) override {
    if (isStopped(id))
      return 0;
    const uint64_t source = drawSource(id, position);
    Result result;
    onOwnThread([&] { result = call(id, {row, row + 1}, source, saved); });
    if (!accept(id, result))
      return result.outcome.fuel;
    Transaction& transaction = result.transaction;
    transaction.writes.commit(state_.world);
    for (Timer& timer : transaction.timers)
      state_.timers.add(std::move(timer));
    applyMoves(state_, journal(), {&transaction.moves, 1});
    return result.outcome.fuel + fire(transaction.actions, source);
  }

  bool runSystem(EntryId id, std::vector<MoveQueue>& queues) override {
    if (isStopped(id))
      return true;
    const EntryPoint& entry = bundle_.entries[id];
    const std::vector<SlotRange> portions =
        cutIntoPortions(state_.world.rows(entry.scope), bundle_.settings.portionRows);
    const uint64_t source = drawSource(id, 0);
    const uint64_t stepsOfAMove = step_costs::ofMove(state_.world.width(entry.scope));
    std::vector<Result> wave;
    // Every portion reads the world as it was before the first.
    std::deque<PendingWrites> writes;
    bool finished = true;
    for (size_t index = 0; index < portions.size(); ++index) {
      // What a wave has run past the limit is dropped, so its size changes no result.
      const size_t waveSize = kPortionsPerThread * threads_;
      if (index % waveSize == 0) {
        wave = std::vector<Result>(std::min(waveSize, portions.size() - index));
        sandbox_.run(wave.size(),
                     [&](size_t each) { wave[each] = call(id, portions[index + each], source, {}); });
      }
      Result& result = wave[index % waveSize];
      if (index > 0 && journal().steps > state_.limits().daySteps) {
        finished = false;
        journal().limitError(ErrorKind::DaySteps, entry.site, result.row, state_.limits());
        break;
      }
      journal().steps += step_costs::kWasmCall + result.outcome.fuel / kFuelForAStep +
                         result.transaction.moves.size() * stepsOfAMove;
      if (accept(id, result)) {
        writes.push_back(std::move(result.transaction.writes));
        queues.push_back(std::move(result.transaction.moves));
      }
    }
    for (const PendingWrites& each : writes)
      each.commit(state_.world);
    return finished;
  }

  void onOwnThread(llvm::function_ref<void()> work) override {
    sandbox_.run(1, [&](size_t) { work(); });
  }

private:
  struct Result {
    Outcome outcome;
    Transaction transaction;
    bool tooManyMoves = false;
    /// The first that it ran on.
    RowRef row;
  };

  Journal& journal() const { return *interpreter_.journal; }
  const WasmModule& moduleOf(EntryId id) const { return bundle_.modules[bundle_.entries[id].wasm->module]; }
  const std::string& nameOfMod(const WasmModule& module) const {
    return bundle_.packages[module.package].name;
  }
  bool isStopped(EntryId id) const { return state_.isStopped(moduleOf(id)); }

  uint64_t drawSource(EntryId id, uint64_t position) const {
    return Draws::source(state_.seed, state_.day, hashEntry(bundle_.entries[id]), position);
  }

  /// Changes nothing, so any number can run at once.
  Result call(EntryId id, SlotRange rows, uint64_t source, std::span<const SavedValue> saved) const {
    const EntryPoint& entry = bundle_.entries[id];
    const Rows& table = state_.world.rows(entry.scope);
    // A portion may start with gaps, which a loaded game would not have.
    rows.first = table.liveFrom(rows.first);
    Requests requests(
        {state_, names_, entry, rows.first, rows.end, Draws(source, table.serials[rows.first]), saved});
    Outcome outcome = sandbox_.call(entry.wasm->module, entry.wasm->name, requests);
    return {std::move(outcome),
            std::move(requests.transaction),
            requests.halted(),
            {entry.scope, table.serials[rows.first]}};
  }

  /// Applies a call's log, or reports why nothing of it is to be applied.
  bool accept(EntryId id, const Result& result) {
    const EntryPoint& entry = bundle_.entries[id];
    if (measure_) {
      ++interpreter_.costs[id].calls;
      interpreter_.costs[id].fuel += result.outcome.fuel;
    }
    journal().report.moves.requests += result.transaction.moves.size();
    if (result.outcome.kind != Outcome::Kind::Returned) {
      journal().error(errorKindOf(result.outcome.kind), entry.site, result.row,
                      formatted("`{}` {}, so the mod `{}` is stopped", entry.wasm->name, result.outcome.cause,
                                nameOfMod(moduleOf(id))));
      state_.world.set(moduleOf(id).stopped, kWorldRow, 1);
      return false;
    }
    if (result.tooManyMoves) {
      journal().limitError(ErrorKind::MoveRequests, entry.site, result.row, state_.limits());
      return false;
    }
    journal().append(result.transaction.journal);
    return true;
  }

  uint64_t fire(std::span<const Transaction::Action> actions, uint64_t source) {
    uint64_t spent = 0;
    for (const auto& [index, action] : llvm::enumerate(actions)) {
      const EntryPoint& entry = bundle_.entries[action.entry];
      if (spent > state_.limits().dayWork) {
        journal().limitError(ErrorKind::DayWork, entry.site, {entry.scope, action.serial}, state_.limits());
        break;
      }
      const Slot row = state_.world.rows(entry.scope).find(action.serial);
      if (row == kNoRow)
        continue;
      const Interpreter::Timing timing(interpreter_, action.entry);
      interpreter_.select(action.entry, stableHash(source, index));
      spent += interpreter_.run(row);
      if (interpreter_.isOutOfSteps())
        break;
    }
    return spent;
  }

  GameState& state_;
  const Bundle& bundle_;
  Interpreter& interpreter_;
  const bool measure_;
  const unsigned threads_;
  const Names names_;
  Sandbox sandbox_;
};

} // namespace

std::unique_ptr<Host> makeHost(GameState& state, Interpreter& interpreter, const GameOptions& options) {
  return std::make_unique<WasmtimeHost>(state, interpreter, options);
}

} // namespace bsm::wasm
