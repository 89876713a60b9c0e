#pragma once

#include "runtime/bundle/bundle.h"

namespace bsm {

/// Proves one function of a bundle whose data is verified: operands are in range and of the right types,
/// scans nest, jumps stay inside it and enter no scan, and it cannot run off its end. Throws Failure.
void verifyFunction(const Bundle& bundle, const Function& function);

} // namespace bsm
