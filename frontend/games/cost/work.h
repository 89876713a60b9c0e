#pragma once

#include "frontend/rules/node.h"

namespace bsm::games {

/// How many statements are likely to run in some that hold no scan, by the odds of the policy alone.
double likelyStatements(Body body, Role role);
double likelyStatements(const Node& statement, Role role);

} // namespace bsm::games
