#include "runtime/report.h"

#include <llvm/Support/ErrorHandling.h>

#include <algorithm>

namespace bsm {

std::string_view nameOf(CommandResult result) {
  switch (result) {
  case CommandResult::Ok: return "ok";
  case CommandResult::Invalid: return "invalid";
  case CommandResult::Observer: return "observer";
  case CommandResult::NotController: return "not-controller";
  case CommandResult::Trigger: return "trigger";
  case CommandResult::Ironman: return "ironman";
  case CommandResult::Taken: return "taken";
  }
  llvm_unreachable("not a result");
}

std::string_view nameOf(ErrorKind kind) {
  switch (kind) {
  case ErrorKind::Arithmetic: return "arithmetic";
  case ErrorKind::Loop: return "loop";
  case ErrorKind::Scan: return "scan";
  case ErrorKind::ActionDepth: return "action-depth";
  case ErrorKind::Work: return "work";
  case ErrorKind::DayWork: return "day-work";
  case ErrorKind::Timers: return "timers";
  case ErrorKind::TableRows: return "table-rows";
  case ErrorKind::MoveRequests: return "move-requests";
  case ErrorKind::BadMove: return "bad-move";
  case ErrorKind::Steps: return "steps";
  case ErrorKind::DaySteps: return "day-steps";
  case ErrorKind::TimerNames: return "timer-names";
  case ErrorKind::WorldMemory: return "world-memory";
  case ErrorKind::ModFuel: return "mod-fuel";
  case ErrorKind::ModMemory: return "mod-memory";
  case ErrorKind::ModTrap: return "mod-trap";
  }
  llvm_unreachable("not a kind of error");
}

std::string_view nameOf(PlayerRole role) {
  switch (role) {
  case PlayerRole::Human: return "human";
  case PlayerRole::Ai: return "ai";
  case PlayerRole::Observer: return "observer";
  }
  llvm_unreachable("not a role");
}

void ScriptCost::add(const Hindrance& more) {
  const auto same = std::ranges::find_if(
      hindrances, [&](const Hindrance& each) { return each.site == more.site && each.why == more.why; });
  if (same == hindrances.end())
    hindrances.push_back(more);
  else
    same->rows += more.rows;
}

void ScriptCost::add(const ScriptCost& other) {
  calls += other.calls;
  members += other.members;
  maxMembers = std::max(maxMembers, other.maxMembers);
  batched += other.batched;
  for (const Hindrance& hindrance : other.hindrances)
    add(hindrance);
}

double ScriptCost::batchedShare() const {
  return batched == 0 ? 0
                      : std::min(1.0, static_cast<double>(batched) / static_cast<double>(calls + members));
}

const ScriptCost::Hindrance* ScriptCost::worstHindrance() const {
  return hindrances.empty() || batched >= calls + members
             ? nullptr
             : &*std::ranges::max_element(hindrances, {}, &Hindrance::rows);
}

} // namespace bsm
