#include "analysis/warnings/warning.h"

namespace bsm {
namespace {

void check(Findings& findings) {
  for (const auto& [key, range] : findings.program.findings.settingsInMods)
    findings.warn(range, key, formatted("`{}` has no effect in a mod", key)).notes = {
        {"only the game's project.bsm sets it"}};
}

} // namespace

const Warning warning::kLimitsInMod{
    {"limits-in-mod", Severity::Warning, "A mod's manifest sets something that only the game may set.",
     R"(`limits`, `portion_rows` and `step_target_ms` protect players from slow scripts, so they are read only from
the game's `project.bsm`. Remove the key from `mod.bsm`.)"},
    check};

} // namespace bsm
