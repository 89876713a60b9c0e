#include "runtime/day/scheduler.h"

#include "runtime/day/commands.h"
#include "runtime/vm/dispatch.h"

#include <llvm/Support/SaveAndRestore.h>

namespace bsm {

using Kind = EntryPoint::Kind;

Scheduler::Scheduler(GameState& state, const GameOptions& options)
    : state_(state), linkage_(state.bundle, state.world, handlerFor), interpreter_(state, linkage_, options),
      systems_(state, linkage_, options) {
  interpreter_.journal = &journal_;
  journal_.report.day = state.day;
  if (!state.bundle.modules.empty())
    wasm_ = wasm::makeHost(state, interpreter_, options);
  for (const EntryId id : state.bundle.entries.ids())
    if (const EntryPoint& entry = state.bundle.entries[id]; entry.every != 0 || entry.onStart)
      scheduled_[entry.kind].push_back(id);
}

void Scheduler::start() {
  const Stopwatch clock;
  runDue(Kind::Action);
  runDue(Kind::Event);
  journal_.report.ms = clock.ms();
}

void Scheduler::step() {
  const Stopwatch clock;
  journal_ = {};
  journal_.report.day = ++state_.day;
  state_.modifiers.expire(state_.day);
  const auto runCommandsAndTimers = [&] {
    runCommands();
    runTimers();
  };
  wasm_ ? wasm_->onOwnThread(runCommandsAndTimers) : runCommandsAndTimers();
  runDue(Kind::Action);
  runDue(Kind::Event);
  runSystems();
  runDue(Kind::Hook);
  if (state_.world.compact()) {
    linkage_.findRows(state_.bundle, state_.world);
    interpreter_.relink();
    systems_.relink();
  }
  journal_.report.ms = clock.ms();
}

// Commands take the odd positions of a day and timers the even ones, so that none share their draws.

void Scheduler::runCommands() {
  uint64_t position = 1;
  for (Command& command : std::exchange(commands, {})) {
    const CommandResult result = executeCommand(state_, interpreter_, wasm_.get(), command, position);
    journal_.report.commands.push_back({std::move(command.player), std::move(command.type), result});
    position += 2;
  }
}

void Scheduler::runTimers() {
  Timers& timers = state_.timers;
  timers.collectDue(state_.day);
  uint64_t spent = 0;
  for (uint64_t position = 2; const Timer* first = timers.firstDue(); position += 2) {
    if (spent > state_.limits().dayWork)
      return journal_.limitError(ErrorKind::DayWork, state_.bundle.entries[first->entry].site,
                                 state_.limits());
    runTimer(timers.take(), position, spent);
  }
}

void Scheduler::runTimer(const Timer& timer, uint64_t position, uint64_t& spent) {
  const EntryPoint& entry = state_.bundle.entries[timer.entry];
  const Slot row = state_.world.rows(entry.scope).find(timer.row);
  const Interpreter::Timing timing(interpreter_, timer.entry);
  interpreter_.select(timer.entry, position);
  if (entry.wasm) {
    spent += wasm_->run(timer.entry, row, timer.saved, position);
  } else if (timer.country) {
    interpreter_.begin(row, timer.saved, /*resumed=*/true);
    interpreter_.call(entry.chooser);
    spent += interpreter_.end();
  } else {
    spent += interpreter_.run(row, timer.saved);
  }
}

void Scheduler::runDue(Kind kind) {
  for (const EntryId id : scheduled_[kind]) {
    const EntryPoint& entry = state_.bundle.entries[id];
    if (!entry.isDue(state_.day))
      continue;
    const Interpreter::Timing timing(interpreter_, id);
    const Rows& rows = state_.world.rows(entry.scope);
    interpreter_.select(id);
    if (entry.wasm)
      wasm_->run(id, kWorldRow, {}, 0);
    else
      interpreter_.runRows(rows.firstLive, rows.slots, state_.limits().dayWork);
  }
}

void Scheduler::runSystems() {
  std::vector<MoveQueue> queues;
  for (const EntryId id : scheduled_[Kind::System]) {
    if (state_.bundle.entries[id].isDue(state_.day)) {
      const Interpreter::Timing timing(interpreter_, id);
      if (state_.bundle.entries[id].wasm)
        wasm_->runSystem(id, queues);
      else
        systems_.run(id, journal_, queues);
    }
  }
  const Stopwatch clock;
  applyMoves(state_, journal_, queues);
  systems_.reuse(std::move(queues));
  journal_.report.movesMs = clock.ms();
}

Evaluation Scheduler::evaluate(EntryId probe, Slot row) {
  Evaluation evaluation;
  Journal journal;
  journal.report.day = state_.day;
  const llvm::SaveAndRestore journalling(interpreter_.journal, &journal);
  const llvm::SaveAndRestore tracing(interpreter_.trace, &evaluation.trace);
  interpreter_.select(probe);
  interpreter_.begin(row, {}, /*resumed=*/false);
  evaluation.value = interpreter_.call(state_.bundle.entries[probe].body);
  interpreter_.end();
  evaluation.report = std::move(journal.report);
  return evaluation;
}

std::vector<std::string> Scheduler::availableOptions(const Timer& waiting) {
  // Only looking, so it leaves no error and no cost.
  Journal unread;
  const llvm::SaveAndRestore journalling(interpreter_.journal, &unread);
  const llvm::SaveAndRestore cost(interpreter_.costs[waiting.entry]);
  const EntryPoint& event = state_.bundle.entries[waiting.entry];
  std::vector<std::string> names;
  interpreter_.select(waiting.entry);
  for (const EntryPoint::Option& option : event.options) {
    interpreter_.begin(state_.world.rows(event.scope).find(waiting.row), waiting.saved, /*resumed=*/true);
    if (interpreter_.call(option.trigger).value_or(0) != 0)
      names.push_back(option.name);
    interpreter_.end();
  }
  return names;
}

IdVector<EntryId, ScriptCost> Scheduler::costs() const {
  IdVector<EntryId, ScriptCost> costs = interpreter_.costs;
  systems_.addCosts(costs);
  return costs;
}

} // namespace bsm
