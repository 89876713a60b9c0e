#include "analysis/warnings/settings.h"

#include "analysis/warnings/catalog.h"
#include "frontend/errors.h"
#include "support/format.h"

#include <llvm/ADT/STLExtras.h>

namespace bsm {

WarningSettings::WarningSettings(const LintSettings& given, Diagnostics& errors) {
  for (const LintSettings::Level& level : given.levels) {
    if (const DiagnosticKind* kind = findKind(level.rule); kind && kind->severity == Severity::Warning)
      levels_[kind] = level.severity;
    else
      errors.push_back(notAWarning(error::kManifest, level.rule, level.range));
  }
  for (const auto& [name, range, value] : given.thresholds) {
    if (name == "members_per_day")
      thresholds.membersPerDay = value;
    else if (name == "members_per_run")
      thresholds.membersPerRun = value;
    else
      errors.push_back(
          {&error::kManifest, range,
           formatted("there is no threshold `{}`, only `members_per_day` and `members_per_run`", name)});
  }
}

bool WarningSettings::admit(Diagnostic& warning, const Sources& sources) const {
  const std::optional<Severity> level = levels_.lookup_or(warning.kind, warning.severity);
  if (!level)
    return false;
  warning.severity = *level;
  const SourceFile& file = sources[warning.range.file];
  const SourceRange start{warning.range.file, warning.range.begin, warning.range.begin};
  return file.reported && llvm::none_of(file.directives.allows, [&](const Directives::Allow& allow) {
           return allow.covers.contains(start) && allow.rule == warning.kind->name;
         });
}

} // namespace bsm
