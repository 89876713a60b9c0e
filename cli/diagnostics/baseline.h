#pragma once

// A baseline lists accepted warnings by rule, file and the words at the warning, never by line, so it
// survives lines moving. It holds no errors of the checker: those stop a build.

#include "frontend/source/sources.h"
#include "support/diagnostic.h"

namespace bsm {

/// Throws Failure.
void writeBaseline(const std::string& path, const Diagnostics& diagnostics, const Sources& sources,
                   bool inExistingGame);

/// Removes the warnings that the baseline lists. Throws Failure.
void applyBaseline(const std::string& path, Diagnostics& diagnostics, const Sources& sources,
                   bool inExistingGame);

} // namespace bsm
