#pragma once

// What the functions of support/functions.def compute. They use integers alone, so every machine gets the
// same bits.

#include "support/fixed.h"

namespace bsm::fixed {

/// Each gives the nearest number, and nothing outside its domain or on overflow. A result that is all but
/// halfway between two may go to either.
Result pow(Fixed base, Fixed exponent);
Result sqrt(Fixed a);
Result ln(Fixed a);
Result exp(Fixed a);

} // namespace bsm::fixed
