#include "analysis/warnings/catalog.h"
#include "analysis/warnings/warning.h"

namespace bsm {
namespace {

void check(Findings& findings) {
  for (const std::unique_ptr<SourceFile>& file : findings.sources.files) {
    if (!file)
      continue;
    for (const Directives::Allow& allow : file->directives.allows)
      if (!findings.settings.findAcceptable(allow.rule))
        findings.warn(allow.range, "", "") =
            notAWarning(warning::kUnknownAllow.kind, allow.rule, allow.range);
  }
}

} // namespace

const Warning warning::kUnknownAllow{
    {"unknown-allow", Severity::Warning, "An allow comment names something that is no warning.",
     R"(`# bsm: allow(step_scan)` silences nothing, because the warning is `step-scan`. In a game built on bsm errors cannot be
allowed, and `syntax` never can. `bsm explain` lists the warnings.)"},
    check};

} // namespace bsm
