#include "analysis/warnings/warning.h"

namespace bsm {
namespace {

void check(Findings& findings) {
  for (const auto& [why, advice, range] : findings.program.findings.ignoredFiles)
    findings.warn(range, "", why).notes = {{advice}};
}

} // namespace

const Warning warning::kIgnoredFile{
    {"ignored-file", Severity::Warning, "A file is in a folder that nothing loads, or is misnamed.",
     R"(A file's folder says what it defines, so `event/famine.bsm` is never read, and `events/famine.bsm` is. Move
the file, or list it under `exclude` in `lint.bsm`. A slip in an extension, as in `famine.bms`, is reported too.

In a mod of an existing game it finds a folder whose name is a near miss of one that the game reads (`common/on_actions`
in Crusader Kings III), and a localisation file whose name or header does not give its language.

Needs: nothing; with the game, more folders are known.)"},
    check};

} // namespace bsm
