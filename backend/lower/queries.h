#pragma once

// What a bundle holds for hosts and tools to ask of it, which no day runs.

#include "backend/bundle_builder.h"

namespace bsm {

/// Makes a query of each named formula and condition that can run on a row by itself, and traces the
/// triggers of commands and options. The entry points must have been declared.
void addQueries(BundleBuilder& builder);

/// A formula or condition gives a query, and an effect a Probe.
EntryId addProbe(BundleBuilder& builder, RuleId id);

} // namespace bsm
