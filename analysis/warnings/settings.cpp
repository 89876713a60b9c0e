#include "analysis/warnings/settings.h"

#include "analysis/warnings/catalog.h"
#include "frontend/errors.h"
#include "support/format.h"

#include <llvm/ADT/STLExtras.h>

namespace bsm {

WarningSettings::WarningSettings(const LintSettings& given, bool inExistingGame, Diagnostics& errors)
    : inExistingGame_(inExistingGame) {
  for (const LintSettings::Level& level : given.levels) {
    if (const DiagnosticKind* kind = findAcceptable(level.rule))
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

const DiagnosticKind* WarningSettings::findAcceptable(std::string_view name) const {
  const DiagnosticKind* kind = findKind(name);
  return kind && canBeAccepted(*kind, inExistingGame_) ? kind : nullptr;
}

bool WarningSettings::admit(Diagnostic& warning, const Sources& sources) const {
  const std::optional<Severity> level = levels_.lookup_or(warning.kind, warning.severity);
  if (!level)
    return false;
  warning.severity = *level;
  const SourceFile& file = sources[warning.range.file];
  const SourceRange start{warning.range.file, warning.range.begin, warning.range.begin};
  // A finding about a whole file has no line of its own for a comment.
  const bool isOfFile = warning.range.end == 0;
  const auto allows = [&](const Directives::Allow& allow) {
    return (isOfFile || allow.covers.contains(start)) && allow.rule == warning.kind->name;
  };
  return file.reported &&
         (!canBeAccepted(*warning.kind, inExistingGame_) || llvm::none_of(file.directives.allows, allows));
}

} // namespace bsm
