#include "analysis/warnings/warning.h"

namespace bsm {
namespace {

void check(Findings& findings) {
  for (const LoadFindings::Conflict& conflict : findings.program.findings.conflicts) {
    Diagnostic& warning =
        findings.warn(conflict.later, conflict.name,
                      formatted("the mods `{}` and `{}` both give the {} `{}`, and only this one counts",
                                conflict.earlierMod, conflict.laterMod, conflict.kind, conflict.name));
    if (conflict.earlier.file)
      warning.notes.push_back({formatted("`{}` gives it here", conflict.earlierMod), conflict.earlier});
    warning.notes.push_back(
        {formatted("rename it, or if it is meant to win, add `depends = {{ {} }}` to the mod.bsm of `{}`",
                   conflict.earlierMod, conflict.laterMod)});
  }
}

} // namespace

const Warning warning::kModConflict{
    {"mod-conflict", Severity::Warning, "Two mods that do not know of each other give the same file or name.",
     R"(The later mod's file or definition replaces the earlier one's, so what players get depends on their load
order, and the earlier mod may stop working.

If the clash is an accident, rename the file or definition. If the later mod is meant to win, name the earlier
one in its `depends`. To add to an action without replacing it, give an event or action of your own
`on = { that_action }`.)"},
    check};

} // namespace bsm
