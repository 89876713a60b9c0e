#include "analysis/warnings/warning.h"

namespace bsm {
namespace {

void check(Findings& findings) {
  const LoadFindings& found = findings.program.findings;
  for (const auto& [name, range] : found.uncalledRules)
    findings.warn(range, name, formatted("nothing uses `{}`", name));
  for (const auto& [name, range] : found.unfiredEvents)
    findings.warn(range, name, formatted("nothing fires `{}`, and it has no `every` or `on_start`", name));
  for (const auto& [name, range] : found.unreadModifierKeys)
    findings.warn(range, name, formatted("nothing reads `modifier:{}`", name));
}

} // namespace

const Warning warning::kUnusedRule{
    {"unused-rule", Severity::Warning,
     "Nothing calls a named rule, fires an event, or reads a modifier's key.",
     R"(Either the use is missing, or misspelt, or the definition can be deleted. If it is there for mods or the
engine to use, put `# bsm: allow(unused-rule)` above it. It is off in mods for existing games, where the game
itself may be the caller.)"},
    check};

} // namespace bsm
