#pragma once

// What `bsm test` and `bsm eval` print.

#include "cli/diagnostics/json.h"
#include "cli/scenarios/player.h"

namespace bsm {

void printVerdicts(llvm::raw_ostream& out, std::span<const Verdict> verdicts, const Sources& sources);
/// A suite for each file.
void printJUnit(llvm::raw_ostream& out, std::span<const Verdict> verdicts, const Sources& sources);
/// For a run that gave no verdicts. `details` is printable but for its line ends.
void printJUnitError(llvm::raw_ostream& out, std::string_view cause, std::string_view details);
Json toJson(std::span<const Verdict> verdicts, const Sources& sources);
Json toJson(const ShownSteps& steps, const Bundle& bundle);

} // namespace bsm
