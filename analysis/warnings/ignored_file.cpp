#include "analysis/warnings/warning.h"

namespace bsm {
namespace {

void check(Findings& findings) {
  for (const auto& [why, advice, range] : findings.program.findings.ignoredFiles)
    findings.warn(range, "", why).notes = {{advice}};
}

} // namespace

const Warning warning::kIgnoredFile{
    {"ignored-file", Severity::Warning, "A script file is in a folder that nothing loads.",
     R"(A file's folder says what it defines, so `event/famine.bsm` is never read, and `events/famine.bsm` is. Move
the file, or list it under `exclude` in `lint.bsm`. It is off in mods for existing games.)"},
    check};

} // namespace bsm
