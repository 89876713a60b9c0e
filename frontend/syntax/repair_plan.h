#pragma once

#include "frontend/syntax/lexer.h"

#include <map>
#include <vector>

namespace bsm {

/// How to read a file whose brackets do not pair up. That shows only at its end, so such a file
/// is parsed a second time, with a plan.
struct RepairPlan {
  /// `[[P] ... ]` cuts across braces, as the games allow, so its entries are read as if it were not there.
  bool ignoreOptionals = false;
  /// In order, the tokens before which a `}` is missing.
  std::vector<uint32_t> closeBefore;
  /// For a `}` that closes nothing, the earlier one that seems to be the mistake.
  std::map<uint32_t, uint32_t> earlyBraces;
};

RepairPlan planRepairs(std::string_view text);

} // namespace bsm
