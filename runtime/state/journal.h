#pragma once

#include "runtime/report.h"

#include <llvm/ADT/DenseMap.h>

namespace bsm {

/// Gathers the report of a day, or one thread's share of it.
class Journal {
public:
  /// The first row and message given for a kind and a site stands for all.
  void error(ErrorKind kind, SiteId site, RowRef row, std::string_view message, uint64_t count = 1);
  /// An error whose kind is a limit that would have been passed.
  void limitError(ErrorKind kind, SiteId site, RowRef row, const Limits& limits);
  void log(std::string_view text);
  /// Whether log() would keep no more lines.
  bool isLogFull() const { return report.logDropped > 0; }
  /// Adds the errors, log, move requests and steps of what happened later.
  void append(const Journal& later);

  /// Counts members and work, as `day_work` does, toward `day_steps`.
  void addWork(uint64_t work) { steps += 4 * work; }

  DayReport report;
  /// What counts toward `day_steps`.
  uint64_t steps = 0;

private:
  llvm::DenseMap<std::pair<SiteId, unsigned>, size_t> errorPositions_;
  size_t logBytes_ = 0;
};

} // namespace bsm
