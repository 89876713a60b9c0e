#include "analysis/warnings/warning.h"

namespace bsm {
namespace {

void check(Findings& findings) {

  for (const auto& [name, range] : findings.program.findings.uncalledRules)
    findings.warn(range, name, formatted("nothing uses `{}`", name));
}

} // namespace

const Warning warning::kUnusedRule{
    {"unused-rule", Severity::Warning, "Nothing calls a named condition, formula or effect.",
     R"(Either the call is missing or the rule can be deleted. If it is there for mods to call, put
`# bsm: allow(unused-rule)` above it. It is off in mods for existing games, where the game itself may be the
caller.)"},
    check};

} // namespace bsm
