#pragma once

#include "frontend/rules/program.h"
#include "support/diagnostic.h"

namespace bsm {

/// Reports what a system does that is not safe while other rows run beside it.
void checkSystemAccess(const Program& program, RuleId system, Diagnostics& diagnostics);

} // namespace bsm
