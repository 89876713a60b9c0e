#pragma once

#include "backend/bundle_builder.h"

namespace bsm {

/// For a condition, a formula's statement or a value.
PointId addTracePoint(BundleBuilder& builder, const Rule& rule, const Node& node);

/// Source text as one short line. A long block is shown by what comes before it.
std::string shortText(llvm::StringRef text);

} // namespace bsm
