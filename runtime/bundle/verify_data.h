#pragma once

#include "runtime/bundle/bundle.h"

namespace bsm {

/// Throws the Failure that refuses a bundle.
[[noreturn]] void refuseBundle(std::string_view fault);

bool isValid(const Schema& schema, Type type);
/// Whether a field of a valid type can hold this logical value. Any serial will do for a link.
bool canHold(const Schema& schema, Type type, int64_t value);

/// Proves all of a bundle but its instructions: every index is in range, and names a thing of the right type.
void verifyData(const Bundle& bundle);

} // namespace bsm
