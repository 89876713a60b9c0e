#pragma once

#include "runtime/game.h"

namespace bsm {

/// The first day on which a run was not as an earlier one.
struct Difference {
  int64_t day = 0;
  std::vector<std::string> parts;
};

/// Prints what `bsm run` finds, to standard output.
class RunPrinter {
public:
  RunPrinter(const Game& game, std::optional<size_t> scriptCount) : game_(game), scriptCount_(scriptCount) {}
  virtual ~RunPrinter() = default;

  /// After each step, and after a new game's start.
  virtual void printDay(const DayReport& report) = 0;
  /// Before the first day, with the report of its actions.
  virtual void printMigration(const Migration& migration, const DayReport& report) = 0;
  virtual void finish(const std::optional<Difference>& difference) = 0;

protected:
  struct Script {
    const EntryPoint* entry;
    ScriptCost cost;
  };

  bool isOverTarget(const DayReport& report) const;
  std::string checksum() const;
  /// Those that were asked for, longest time first.
  std::vector<Script> dearestScripts() const;

  const Game& game_;
  const std::optional<size_t> scriptCount_;
};

std::unique_ptr<RunPrinter> makeTextPrinter(const Game& game, std::optional<size_t> scriptCount);
std::unique_ptr<RunPrinter> makeJsonPrinter(const Game& game, std::optional<size_t> scriptCount);

} // namespace bsm
