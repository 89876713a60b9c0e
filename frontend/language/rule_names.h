#pragma once

#include "frontend/language/context.h"

namespace bsm {

/// Reports each named rule whose name already means something where it would be used.
void checkRuleNames(const CheckContext& context, Diagnostics& diagnostics);

} // namespace bsm
