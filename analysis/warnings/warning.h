#pragma once

#include "analysis/warnings/findings.h"
#include "analysis/wording.h"
#include "support/format.h"

namespace bsm {

struct Warning {
  DiagnosticKind kind;
  void (*check)(Findings&);
};

namespace warning {
#define BSM_WARNING(constant) extern const Warning constant;
#include "analysis/warnings/warnings.def"
#undef BSM_WARNING
} // namespace warning

std::span<const Warning* const> allWarnings();

/// `missing-text` in a game built on bsm. The rule is one of the mistakes of mods, too.
void checkOwnTexts(Findings& findings);

} // namespace bsm
