#include "runtime/day/scheduler.h"

#include "runtime/day/commands.h"
#include "runtime/vm/dispatch.h"
#include "runtime/vm/step_costs.h"

#include <llvm/Support/MathExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace bsm {

using Kind = EntryPoint::Kind;

Scheduler::Scheduler(GameState& state, const GameOptions& options)
    : state_(state), linkage_(state.bundle, state.world, handlerFor), interpreter_(state, linkage_, options),
      systems_(state, linkage_, options), queries_(state, linkage_, options) {
  interpreter_.journal = &journal_;
  interpreter_.afterCompaction = [this] {
    linkage_.findRows(state_.bundle, state_.world);
    systems_.relink();
    queries_.relink();
  };
  beginDay();
  if (!state.bundle.modules.empty())
    wasm_ = wasm::makeHost(state, interpreter_, options);
  for (const EntryId id : state.bundle.entries.ids())
    if (const EntryPoint& entry = state.bundle.entries[id]; entry.every != 0 || entry.onStart)
      scheduled_[entry.kind].push_back(id);
}

void Scheduler::beginDay() {
  journal_ = {};
  journal_.report.day = state_.day;
  dayIsCutShort_ = false;
  explainedWork_ = 0;
}

void Scheduler::start() {
  const Stopwatch clock;
  beginDay();
  relink();
  runDue(Kind::Action);
  runDue(Kind::Event);
  journal_.report.ms = clock.ms();
}

void Scheduler::runActions(std::span<const std::string> names) {
  for (const std::string& name : names)
    runRule(state_.findEntry(Kind::Action, name));
}

void Scheduler::step() {
  const Stopwatch clock;
  ++state_.day;
  state_.appliedToday = 0;
  beginDay();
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
  compact(/*atEndOfDay=*/true);
  journal_.report.ms = clock.ms();
}

void Scheduler::compact(bool atEndOfDay) {
  World& world = state_.world;
  if (std::exchange(compactedAt_, world.revision()) == world.revision() && !atEndOfDay)
    return;
  for (const TableId table : state_.bundle.schema.tables.ids())
    if (world.isWorthCompacting(table, atEndOfDay))
      world.compact(table);
  if (world.revision() != compactedAt_)
    relink();
}

void Scheduler::relink() {
  linkage_.findRows(state_.bundle, state_.world);
  interpreter_.relink();
  systems_.relink();
  queries_.relink();
}

bool Scheduler::mayStart(const EntryPoint& entry, uint32_t spread) {
  const Rows& rows = state_.world.rows(entry.scope);
  if (rows.liveCount == 0 || dayIsCutShort_)
    return false;
  dayIsCutShort_ = journal_.steps > state_.limits().daySteps;
  if (dayIsCutShort_)
    journal_.limitError(ErrorKind::DaySteps, entry.site, {entry.scope, rows.serials[rows.firstLive]},
                        state_.limits());
  journal_.steps += llvm::divideCeil(rows.liveCount, spread);
  return !dayIsCutShort_;
}

// Commands take the odd positions of a day and timers the even ones, so that none share their draws. The
// commands that follow a day take those far beyond either.

void Scheduler::runCommands() {
  const Limits& limits = state_.limits();
  uint64_t position = 1;
  for (const Command& command : std::exchange(state_.commands, {})) {
    runCommand(command, position, limits.daySteps - std::min(limits.daySteps, journal_.steps));
    position += 2;
  }
}

Judgement Scheduler::apply(const Command& command) {
  constexpr uint64_t kAfterTheDay = uint64_t{1} << 62;
  explainedWork_ = 0;
  // What the day has used is not in a save, so it cannot count.
  Judgement judgement = runCommand(command, kAfterTheDay + state_.appliedToday, state_.limits().daySteps);
  state_.appliedToday += judgement.result == CommandResult::Ok ? 1 : 0;
  return judgement;
}

Judgement Scheduler::runCommand(const Command& command, uint64_t position, uint64_t steps) {
  // Traced code is slow, and a day may refuse any number of commands.
  constexpr uint64_t kMostExplainedWork = 250'000;
  const Interpreter::Allowance allowance(interpreter_, std::min(state_.limits().steps, steps));
  state_.players.byName.try_emplace(command.player);
  const Ruling ruling = ruleOn(state_, command);
  Judgement judgement{ruling.result, ruling.reason};
  if (ruling.result == CommandResult::Ok) {
    const Attempt attempt =
        executeCommand(state_, interpreter_, wasm_.get(), command.player, ruling, position);
    if (!attempt.passed && !interpreter_.isOutOfSteps() &&
        explainedWork_ + attempt.work <= kMostExplainedWork) {
      explainedWork_ += attempt.work;
      judgement = queries_.judge(ruling);
    } else if (!attempt.passed) {
      judgement = {CommandResult::Trigger, std::string(kTriggerFails)};
    }
  }
  journal_.report.commands.push_back({command.player, command.type, judgement.result, judgement.reason});
  return judgement;
}

void Scheduler::runTimers() {
  Timers& timers = state_.timers;
  timers.collectDue(state_.day);
  const Interpreter::Allowance steps(interpreter_, state_.limits().steps);
  uint64_t spent = 0;
  for (uint64_t position = 2; const Timer* first = timers.firstDue(); position += 2) {
    const EntryPoint& entry = state_.bundle.entries[first->entry];
    interpreter_.takeSteps(entry.wasm ? step_costs::kWasmCall : 0);
    if (spent > state_.limits().dayWork || interpreter_.isOutOfSteps()) {
      journal_.limitError(interpreter_.isOutOfSteps() ? ErrorKind::Steps : ErrorKind::DayWork, entry.site,
                          {entry.scope, first->row}, state_.limits());
      break;
    }
    runTimer(timers.take(), position, spent);
    if (interpreter_.isOutOfSteps())
      break;
  }
  journal_.addWork(spent);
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
  for (const EntryId id : scheduled_[kind])
    if (state_.bundle.entries[id].isDue(state_.day))
      runRule(id, state_.bundle.entries[id].spreadOn(state_.day));
}

void Scheduler::runRule(EntryId id, uint32_t spread) {
  const EntryPoint& entry = state_.bundle.entries[id];
  if (!mayStart(entry, spread))
    return;
  compact(/*atEndOfDay=*/false);
  const Interpreter::Timing timing(interpreter_, id);
  const Rows& rows = state_.world.rows(entry.scope);
  interpreter_.select(id);
  if (entry.wasm) {
    const Interpreter::Allowance steps(interpreter_, state_.limits().steps);
    journal_.addWork(wasm_->run(id, kWorldRow, {}, 0));
  } else {
    interpreter_.runRows(rows.firstLive, rows.slots, state_.limits().dayWork, spread);
  }
}

void Scheduler::runSystems() {
  compact(/*atEndOfDay=*/false);
  std::vector<MoveQueue> queues;
  for (const EntryId id : scheduled_[Kind::System]) {
    const EntryPoint& entry = state_.bundle.entries[id];
    if (!entry.isDue(state_.day) || !mayStart(entry, entry.spreadOn(state_.day)))
      continue;
    const Interpreter::Timing timing(interpreter_, id);
    if (entry.wasm) {
      dayIsCutShort_ = !wasm_->runSystem(id, queues);
      continue;
    }
    const uint64_t requestsBefore = journal_.report.moves.requests;
    systems_.run(id, journal_, queues);
    journal_.steps += (journal_.report.moves.requests - requestsBefore) *
                      step_costs::ofMove(state_.world.width(entry.scope));
  }
  const Stopwatch clock;
  applyMoves(state_, journal_, queues);
  systems_.reuse(std::move(queues));
  journal_.report.movesMs = clock.ms();
}

std::vector<ScriptError> Scheduler::runProbe(EntryId probe, Slot row) {
  Journal journal;
  const llvm::SaveAndRestore journalling(interpreter_.journal, &journal);
  const Interpreter::Allowance steps(interpreter_, state_.limits().steps);
  interpreter_.select(probe);
  interpreter_.run(row);
  return std::move(journal.report.errors);
}

IdVector<EntryId, ScriptCost> Scheduler::costs() const {
  IdVector<EntryId, ScriptCost> costs = interpreter_.costs;
  systems_.addCosts(costs);
  return costs;
}

} // namespace bsm
