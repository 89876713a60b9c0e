#include "runtime/state/journal.h"

#include "support/format.h"

#include <llvm/Support/ErrorHandling.h>

namespace bsm {
namespace {

std::string limitMessage(ErrorKind kind, const Limits& limits) {
  const auto passes = [](std::string_view key, uint64_t limit, std::string_view what,
                         std::string_view then = "") {
    return formatted("{} would pass the `{}` limit of {}{}", what, key, limit, then);
  };
  switch (kind) {
  case ErrorKind::Loop: return passes("loop", limits.loop, "the rounds of this `while`");
  case ErrorKind::Scan: return passes("scan", limits.scan, "the members that this evaluation visits");
  case ErrorKind::ActionDepth:
    return passes("action_depth", limits.actionDepth, "this chain of events and actions");
  case ErrorKind::Work:
    return passes("work", limits.work, "this evaluation's loop rounds, events and actions");
  case ErrorKind::Timers: return passes("timers", limits.timers, "the pending timers and waiting events");
  case ErrorKind::TableRows: return passes("table_rows", limits.tableRows, "this table or list");
  case ErrorKind::MoveRequests:
    return passes("move_requests", limits.moveRequests, "this portion's requests",
                  "; its moves and field writes are dropped");
  case ErrorKind::Steps:
    return passes("steps", limits.steps, "these statements", "; the rest is not run today");
  case ErrorKind::DaySteps:
    return formatted("today's rules have passed the `day_steps` limit of {}; the rest are not run today",
                     limits.daySteps);
  case ErrorKind::TimerNames:
    return passes("timer_names", limits.timerNames,
                  "the names and options that timers and waiting events hold");
  case ErrorKind::WorldMemory: return passes("world_mb", limits.worldMb, "the rows, lists and modifiers");
  case ErrorKind::DayWork:
    return formatted(
        "today's members and work have passed the `day_work` limit of {}; the rest is not run today",
        limits.dayWork);
  case ErrorKind::Arithmetic:
  case ErrorKind::BadMove:
  case ErrorKind::ModFuel:
  case ErrorKind::ModMemory:
  case ErrorKind::ModTrap: break;
  }
  llvm_unreachable("this error brings its own message");
}

} // namespace

void Journal::error(ErrorKind kind, SiteId site, RowRef row, std::string_view message, uint64_t count) {
  const auto [found, first] =
      errorPositions_.try_emplace({site, static_cast<unsigned>(kind)}, report.errors.size());
  if (first)
    report.errors.push_back({kind, site, row, std::string(message), 0});
  report.errors[found->second].count += count;
}

void Journal::limitError(ErrorKind kind, SiteId site, RowRef row, const Limits& limits) {
  const bool seen = errorPositions_.contains({site, static_cast<unsigned>(kind)});
  error(kind, site, row, seen ? "" : limitMessage(kind, limits));
}

void Journal::log(std::string_view text) {
  logBytes_ += text.size();
  // What is kept is the start of the log, however threads have shared it.
  if (report.logDropped == 0 && report.log.size() < DayReport::kLogLines && logBytes_ <= DayReport::kLogBytes)
    report.log.emplace_back(text);
  else
    ++report.logDropped;
}

void Journal::append(const Journal& later) {
  for (const ScriptError& each : later.report.errors)
    error(each.kind, each.site, each.row, each.message, each.count);
  for (const std::string& line : later.report.log)
    log(line);
  report.logDropped += later.report.logDropped;
  report.moves.requests += later.report.moves.requests;
  steps += later.steps;
}

} // namespace bsm
