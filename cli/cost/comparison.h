#pragma once

#include "cli/diagnostics/json.h"

#include <optional>

namespace bsm {

/// A cost report as `--format json` gives it, cut down to what two can be compared by.
struct CostSnapshot {
  struct Work {
    double members = 0;
    double statements = 0;

    double sum() const { return members + statements; }
    void add(const Work& more) {
      members += more.members;
      statements += more.statements;
    }
  };
  struct Entry {
    std::string kind;
    std::string name;
    std::string block;
    std::string file;
    uint32_t line = 0;
    /// Nothing where it has no period.
    std::optional<Work> perDay;
    Work perRun;
  };

  /// Throws Failure if the file holds no whole report.
  static CostSnapshot read(const std::string& path);
  /// Without `withStatements` it has none, so that it can be compared with a report that has none.
  explicit CostSnapshot(const Json& report, bool withStatements = true);

  Work perDay;
  std::vector<Entry> entries;
  /// Reports of bsm 0.1 do not tell the blocks of one definition apart, and count no statements.
  bool namesBlocks = true;
  bool countsStatements = true;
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

  /// Whether the members or the statements grew too much. In their sum, the one could hide the other.
  bool exceedsLimit() const;

  CostSnapshot::Work before;
  CostSnapshot::Work after;
  bool countsStatements;
  /// The largest first.
  std::vector<Change> changes;
  /// In percent.
  std::optional<double> maxGrowth;
  /// Those of the later report's scripts.
  size_t errors = 0;
};

/// In percent; infinite from nothing.
double growthOf(double before, double after);

/// Each shows at most `top` changes.
void renderComparisonText(llvm::raw_ostream& out, const CostComparison& comparison, size_t top);
void renderComparisonMarkdown(llvm::raw_ostream& out, const CostComparison& comparison, size_t top);
Json comparisonJson(const CostComparison& comparison, size_t top);

/// Why a comparison that exceeds its limit fails.
std::string describeExcess(const CostComparison& comparison);

} // namespace bsm
