#pragma once

#include "cli/diagnostics/format_option.h"
#include "frontend/source/sources.h"
#include "support/diagnostic.h"

namespace bsm {

class Outputs;
class Workspace;

/// The output flags that `check` and `build` share.
struct ReportOptions {
  Format format = Format::Text;
  bool denyWarnings = false;
  std::string baseline;
  bool updateBaseline = false;
};

/// --format, --deny-warnings, --baseline and --update-baseline. `options` must outlive the command.
void addReportOptions(CLI::App& command, ReportOptions& options);

/// Tells a command's other outputs of the baseline, which it reads or writes. Throws Failure.
void addBaseline(Outputs& outputs, const ReportOptions& options);

/// What `bsm check` finds in a workspace that has been checked: its errors and warnings, in order.
Diagnostics findDiagnostics(const Workspace& workspace);

/// Drops the warnings that the baseline holds, or updates it, and tells whether what is left fails the
/// command. Throws Failure.
ExitCode judgeDiagnostics(Diagnostics& diagnostics, const Sources& sources, const ReportOptions& options,
                          bool inExistingGame = false);

/// Prints to standard output; under --format json that is the command's one document.
void printDiagnostics(const Diagnostics& diagnostics, const Sources& sources, Format format);

} // namespace bsm
