#pragma once

#include "tests/unit/random_rules.h"

namespace bsm::test {

/// A periodic action of a few statements that all change `field`, which every table must have.
///
/// A long random rule nearly always holds something that sends its rows to the interpreter, and later rules
/// overwrite what it got wrong. This one stays in a batch, its rows meet on one field, and nothing else
/// writes that.
std::string randomSmallRule(RuleWriter& writer, const std::string& field);

} // namespace bsm::test
