#pragma once

#include "cli/run/run_printer.h"
#include "cli/run/spool.h"

#include <map>

namespace bsm {

/// The checksum of each part of a game on each day: a text file with a line of `day checksum part` for each.
class ChecksumLog {
public:
  /// Throws Failure.
  static ChecksumLog read(const std::string& path);
  void write(const std::string& path) const;

  void record(const Game& game);
  bool covers(int64_t day) const { return days_.contains(day); }
  /// Nothing if the game is as recorded for its day, or that day is not covered.
  std::optional<Difference> compare(const Game& game) const;

private:
  using Parts = std::map<std::string, uint64_t>;
  static Parts partsOf(const Game& game);

  /// What was read, and what has been recorded.
  std::map<int64_t, Parts> days_;
  Spool recorded_;
};

} // namespace bsm
