#pragma once

#include "support/diagnostic.h"

#include <functional>

namespace bsm::games {

struct Mod;

/// The note at each further place of a finding that was folded.
inline constexpr std::string_view kAlsoHere = "and here";

/// Finds the mistakes in a mod of an existing game. Keep one for as long as its workspace: after an edit it
/// reads only the files that the edit can change.
class Linter {
public:
  Linter();
  ~Linter();

  /// In order of place. `admit` may change a finding's level, and gives false to drop it from that place.
  Diagnostics check(const Mod& mod, const std::function<bool(Diagnostic&)>& admit);

private:
  struct File;
  std::vector<File> files_;
};

/// The kinds that only these rules report.
std::vector<const DiagnosticKind*> allMistakes();

extern const DiagnosticKind kMissingTextKind;

} // namespace bsm::games
