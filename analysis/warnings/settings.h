#pragma once

#include "frontend/project/options.h"
#include "frontend/source/sources.h"

#include <llvm/ADT/DenseMap.h>

namespace bsm {

/// The costs above which scans are warned of.
struct Thresholds {
  double membersPerDay = 10'000;
  /// Where the period is unknown.
  double membersPerRun = 100'000;
};

/// Which warnings a project wants, by its lint.bsm and its allow comments.
class WarningSettings {
public:
  /// Adds an error for each name in `given` that is no warning or threshold.
  WarningSettings(const LintSettings& given, bool inExistingGame, Diagnostics& errors);

  /// Null unless it is the name of something that can be allowed, or given a level.
  const DiagnosticKind* findAcceptable(std::string_view name) const;

  /// Gives the warning its level. False if it is off, allowed, or in a file that is not reported.
  bool admit(Diagnostic& warning, const Sources& sources) const;

  Thresholds thresholds;

private:
  bool inExistingGame_;
  /// Nothing for `off`.
  llvm::DenseMap<const DiagnosticKind*, std::optional<Severity>> levels_;
};

} // namespace bsm
