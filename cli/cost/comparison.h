#pragma once

#include "cli/diagnostics/json.h"

#include <optional>

namespace bsm {

/// A cost report as `--format json` gives it, cut down to what two can be compared by.
struct CostSnapshot {
  struct Entry {
    std::string kind;
    std::string name;
    std::string block;
    std::string file;
    uint32_t line = 0;
    /// Nothing where it has no period.
    std::optional<double> perDay;
    double perRun = 0;
  };

  /// Throws Failure if the file holds no whole report.
  static CostSnapshot read(const std::string& path);
  explicit CostSnapshot(const Json& report);

  double membersPerDay = 0;
  std::vector<Entry> entries;
  /// Reports of bsm 0.1 do not tell the blocks of one definition apart.
  bool namesBlocks = true;
};

/// How the cost has changed. An entry point is known by its kind, name and block, so it may move.
struct CostComparison {
  struct Change {
    /// "grew", "shrank", "came" or "went".
    std::string_view verb;
    std::optional<CostSnapshot::Entry> before;
    std::optional<CostSnapshot::Entry> after;

    const CostSnapshot::Entry& latest() const { return after ? *after : *before; }
  };

  CostComparison(const CostSnapshot& earlier, const CostSnapshot& later);

  /// In percent; infinite from nothing.
  double growth() const;
  bool exceedsLimit() const;

  double before = 0;
  double after = 0;
  /// The largest first.
  std::vector<Change> changes;
  /// In percent.
  std::optional<double> maxGrowth;
  /// Those of the later report's scripts.
  size_t errors = 0;
};

/// Each shows at most `top` changes.
void renderComparisonText(llvm::raw_ostream& out, const CostComparison& comparison, size_t top);
void renderComparisonMarkdown(llvm::raw_ostream& out, const CostComparison& comparison, size_t top);
Json comparisonJson(const CostComparison& comparison, size_t top);

/// Why a comparison that exceeds its limit fails.
std::string describeExcess(const CostComparison& comparison);

} // namespace bsm
