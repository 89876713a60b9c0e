#pragma once

#include "cli/scenarios/explanation.h"
#include "frontend/scenarios/scenario.h"

namespace bsm {

struct Verdict {
  struct Fault {
    /// The step at fault, or the scenario's name.
    SourceRange range;
    std::string message;
    ShownSteps explanation;
  };
  const Scenario* scenario = nullptr;
  /// That it was played with.
  const Bundle* bundle = nullptr;
  /// Nothing if it passed.
  std::optional<Fault> fault;
  double ms = 0;
};

/// Reports each command result and kind of error that a scenario names and the runtime does not have.
void checkOutcomeNames(const Scenario& scenario, Diagnostics& diagnostics);

/// Plays each in a new game, up to the first step that fails.
std::vector<Verdict> play(std::span<const Scenario> scenarios, const Probes& probes);

} // namespace bsm
