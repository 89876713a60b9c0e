#pragma once

#include "runtime/evaluation/linkage.h"

namespace bsm {

/// For the instruction at `code`, in a function's code. A handler gives the next to run, or null after the
/// last.
Operation::Handler handlerFor(const Operation* code);

/// Ends a run of handlers.
extern const Operation kStop;

} // namespace bsm
