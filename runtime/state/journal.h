#pragma once

#include "runtime/report.h"

#include <llvm/ADT/DenseMap.h>

namespace bsm {

/// Gathers the report of a day, or one thread's share of it.
class Journal {
public:
  /// The first message given for a kind and a site stands for all.
  void error(ErrorKind kind, SiteId site, std::string_view message, uint64_t count = 1);
  /// An error whose kind is a limit that would have been passed.
  void limitError(ErrorKind kind, SiteId site, const Limits& limits);
  void log(std::string_view text);
  /// Adds the errors, log and move requests of what happened later.
  void append(const Journal& later);

  DayReport report;

private:
  llvm::DenseMap<std::pair<SiteId, unsigned>, size_t> errorPositions_;
};

} // namespace bsm
