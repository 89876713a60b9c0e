#pragma once

#include "frontend/rules/program.h"
#include "support/diagnostic.h"

#include <optional>

namespace bsm {

/// The error of a game whose keyed fields would take more than `world_mb` as it starts.
std::optional<Diagnostic> checkKeyedSize(const Program& program);

} // namespace bsm
