#include "analysis/warnings/catalog.h"

#include "analysis/mistakes/linter.h"
#include "analysis/warnings/warning.h"
#include "frontend/errors.h"
#include "support/suggest.h"

namespace bsm {

std::span<const Warning* const> allWarnings() {
  static constexpr std::array kAll{
#define BSM_WARNING(constant) &warning::constant,
#include "analysis/warnings/warnings.def"
#undef BSM_WARNING
  };
  return kAll;
}

std::vector<const DiagnosticKind*> allKinds() {
  std::vector<const DiagnosticKind*> kinds;
  for (const Warning* warning : allWarnings())
    kinds.push_back(&warning->kind);
  llvm::append_range(kinds, games::allMistakes());
  llvm::append_range(kinds, allErrors());
  return kinds;
}

const DiagnosticKind* findKind(std::string_view name) {
  static const std::vector<const DiagnosticKind*> kinds = allKinds();
  const auto found = std::ranges::find(kinds, name, &DiagnosticKind::name);
  return found == kinds.end() ? nullptr : *found;
}

std::string closestKind(std::string_view name) {
  return closestName(name, llvm::map_range(allKinds(), std::mem_fn(&DiagnosticKind::name)));
}

bool canBeAccepted(const DiagnosticKind& kind, bool inExistingGame) {
  return kind.severity == Severity::Warning ||
         (inExistingGame &&
          !llvm::is_contained({&error::kSyntax, &error::kManifest, &error::kTooDeep, &error::kTooLarge},
                              &kind));
}

Diagnostic notAWarning(const DiagnosticKind& kind, std::string_view name, SourceRange range) {
  if (findKind(name))
    return {&kind, range, formatted("`{}` is an error that cannot be allowed or given a level", name)};
  return {.kind = &kind,
          .range = range,
          .message = formatted("there is no warning `{}`", name),
          .suggestion = closestKind(name)};
}

} // namespace bsm
