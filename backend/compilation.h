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
  /// Makes the probes, and the rules that they call, tell how each condition and formula step came out.
  bool trace = false;
};

/// What a TraceEvent stands for. Each condition, formula statement and value (but a literal) gives a Begin,
/// then the events of what is inside it, then one of the others, unless an error stops the evaluation.
struct TracePoint {
  enum class Kind : uint8_t {
    Begin,
    Passed,
    Failed,
    /// With a value, or with the running number after a formula's statement.
    Value,
    /// A value's path was empty.
    Empty,
  };
  Kind kind;
  const Node* node;
};

struct Compilation {
  Bundle bundle;
  /// One for each of CompileOptions::probes.
  std::vector<EntryId> probes;
  /// By TraceEvent::point.
  std::vector<TracePoint> tracePoints;
};

} // namespace bsm
