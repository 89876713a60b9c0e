#pragma once

#include "backend/bundle_builder.h"

namespace bsm {

/// For a condition, a formula's statement or a value.
PointId addTracePoint(BundleBuilder& builder, const Rule& rule, const Node& node);

} // namespace bsm
