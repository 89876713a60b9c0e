#pragma once

#include "frontend/rules/program.h"
#include "support/diagnostic.h"

#include <llvm/ADT/DenseSet.h>

namespace bsm {

/// Reports what a system does that is not safe while other rows run beside it.
void checkSystemAccess(const Program& program, RuleId system, Diagnostics& diagnostics);

/// The fields that a system adds to on rows other than its own. All that it adds to them lands when it ends.
llvm::DenseSet<FieldId> findSummedFields(const Program& program, RuleId system);

} // namespace bsm
