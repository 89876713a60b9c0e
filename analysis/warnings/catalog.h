#pragma once

#include "support/diagnostic.h"

namespace bsm {

/// Every warning and then every error.
std::vector<const DiagnosticKind*> allKinds();

/// Null if there is none of that name.
const DiagnosticKind* findKind(std::string_view name);

/// The name of the warning or error that was probably meant, or empty.
std::string closestKind(std::string_view name);

/// Whether an allow comment, a level or a baseline may set it aside. An existing game runs a mod in spite of
/// its errors, so there only those that keep bsm from reading a file must stand.
bool canBeAccepted(const DiagnosticKind& kind, bool inExistingGame);

/// A diagnostic of `kind` which says that `name` is nothing that can be accepted.
Diagnostic notAWarning(const DiagnosticKind& kind, std::string_view name, SourceRange range);

} // namespace bsm
