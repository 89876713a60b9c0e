#pragma once

#include "frontend/rules/program.h"
#include "runtime/bundle/bundle.h"

namespace bsm {

struct CompileOptions {
  /// Changes no result, count or error.
  bool optimise = true;
  /// Names files as displayPath() does, for a bundle that is run here and not kept.
  bool localPaths = false;
  /// Rules for Game::evaluate(), each of which must be complete, with all that it calls. A named rule runs
  /// with its row as `this` and `root`, and no `prev`.
  std::vector<RuleId> probes;
};

struct Compilation {
  Bundle bundle;
  /// One for each of CompileOptions::probes.
  std::vector<EntryId> probes;
};

} // namespace bsm
