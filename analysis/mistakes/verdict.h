#pragma once

#include "analysis/mistakes/mistake.h"

namespace bsm::games {

extern const DiagnosticKind kOtherPatch;

/// Weighs each finding against the whole mod: drops those that stay in doubt, adds "did you mean", and folds
/// those of one cause.
Diagnostics giveVerdict(std::vector<const Finding*> findings, const Mod& mod,
                        llvm::function_ref<bool(Diagnostic&)> admit);

/// Whether the word starts with one of the `prefixes` of lint.bsm.
bool isOwned(llvm::StringRef word, const Mod& mod);

} // namespace bsm::games
