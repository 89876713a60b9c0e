#pragma once

#include "backend/bundle_builder.h"

namespace bsm {

/// The function that all reads of a modifier key share. It gives the largest number if adding up the amounts
/// on `this`, in order, overflows, and otherwise 0. It raises no error itself.
FunctionId overflowTestOf(BundleBuilder& builder, const BundleBuilder::KeySum& sum, SourceRange reader);

} // namespace bsm
