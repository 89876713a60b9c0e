#pragma once

#include "support/diagnostic.h"

namespace bsm {

/// Every warning and then every error.
std::vector<const DiagnosticKind*> allKinds();

/// Null if there is none of that name.
const DiagnosticKind* findKind(std::string_view name);

/// The name of the warning or error that was probably meant, or empty.
std::string closestKind(std::string_view name);

/// A diagnostic of `kind` which says that `name` is no warning's.
Diagnostic notAWarning(const DiagnosticKind& kind, std::string_view name, SourceRange range);

} // namespace bsm
