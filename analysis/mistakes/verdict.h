#pragma once

#include "analysis/mistakes/mistake.h"

namespace bsm::games {

extern const DiagnosticKind kOtherPatch;

/// Weighs each finding against the whole mod: drops those that stay in doubt, adds "did you mean", and folds
/// those of one cause.
Diagnostics giveVerdict(std::vector<const Finding*> findings, const Mod& mod,
                        llvm::function_ref<bool(Diagnostic&)> admit);

} // namespace bsm::games
