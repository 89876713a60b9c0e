#pragma once

// What a game is told, and what it tells.

#include "runtime/bundle/bundle.h"

namespace bsm {

struct Command {
  /// Written as in a commands file: a number, `yes` or `no`, an enum value, or a row's id.
  struct Argument {
    std::string name;
    std::string value;
  };
  std::string player;
  std::string type;
  std::vector<Argument> arguments;
};

enum class CommandResult : uint8_t { Ok, Invalid, Observer, NotController, Trigger, Ironman, Taken };

enum class ErrorKind : uint8_t {
  Arithmetic,
  Loop,
  Scan,
  ActionDepth,
  Work,
  DayWork,
  Timers,
  TableRows,
  MoveRequests,
  BadMove,
  Steps,
  DaySteps,
  TimerNames,
  WorldMemory,
  ModFuel,
  ModMemory,
  ModTrap,
};

enum class PlayerRole : uint8_t { Human, Ai, Observer };

/// The names that users see. Each is followed by a zero.
std::string_view nameOf(CommandResult result);
std::string_view nameOf(ErrorKind kind);
std::string_view nameOf(PlayerRole role);

/// A row that need not be live.
struct RowRef {
  TableId table = kWorld;
  uint64_t serial = 0;
};

/// All the errors of one day that are alike in kind and place.
struct ScriptError {
  ErrorKind kind;
  SiteId site;
  /// Of the first.
  RowRef row;
  std::string message;
  uint64_t count = 1;
};

struct MoveTotals {
  uint64_t requests = 0;
  uint64_t people = 0;
  /// People asked for who were not there.
  uint64_t shortfall = 0;
};

/// What happened on one day, with the commands applied after it. Day 0 is the start of a new game.
struct DayReport {
  struct Outcome {
    std::string player;
    std::string type;
    CommandResult result;
    /// Why it was refused; empty if it was not.
    std::string reason;
  };
  static constexpr size_t kLogLines = 10'000;
  static constexpr size_t kLogBytes = 4 << 20;

  int64_t day = 0;
  std::vector<Outcome> commands;
  std::vector<ScriptError> errors;
  std::vector<std::string> log;
  uint64_t logDropped = 0;
  MoveTotals moves;
  /// The whole step, and the part of it that applied the systems' moves.
  double ms = 0;
  double movesMs = 0;
};

struct PlayerReport {
  std::string name;
  PlayerRole role;
  std::vector<std::string> countries;
};

/// What an entry point has cost, with all that it called and fired.
struct ScriptCost {
  /// Why some rows or members were run one at a time.
  struct Hindrance {
    std::string_view why;
    /// None if no one statement is the cause.
    SiteId site;
    uint64_t rows = 0;
  };

  uint64_t calls = 0;
  uint64_t members = 0;
  uint64_t maxMembers = 0;
  /// Of a wasm export.
  uint64_t fuel = 0;
  double ms = 0;
  /// How many of its calls and members were run in batches.
  uint64_t batched = 0;
  std::vector<Hindrance> hindrances;

  void add(const Hindrance& more);
  /// Adds the counts of another thread.
  void add(const ScriptCost& other);
  /// From 0 to 1.
  double batchedShare() const;
  /// The one that held up the most rows, or null if all ran in batches.
  const Hindrance* worstHindrance() const;
  /// Those of one call.
  void addMembers(uint64_t visited) {
    members += visited;
    maxMembers = std::max(maxMembers, visited);
  }
};

/// The hash of one part of the state, such as `pop.wealth` or `timers`.
struct PartChecksum {
  std::string name;
  uint64_t value = 0;
};

/// A Trace instruction was reached. A row is given by its serial, or Setup::kEmptyLink.
struct TraceEvent {
  /// How many are kept, from the first on.
  static constexpr size_t kMost = 1'000'000;

  /// As TracePoint::pack() gives it.
  uint32_t point = 0;
  TypedValue value;
  TypedValue row;
};

} // namespace bsm
