#pragma once

#include "frontend/read/entry_reader.h"

namespace bsm {

/// One entry of a file in tests/. It points into that file's syntax tree.
struct Scenario {
  /// `effect` or `expect`, whose block is checked as a probe with the step's range.
  struct Run {
    Role role;
    const SyntaxNode* entry;
  };
  /// A word that only the runtime can judge.
  struct Outcome {
    std::string name;
    SourceRange range;
  };
  struct Send {
    std::string player;
    std::string type;
    std::vector<std::pair<std::string, std::string>> arguments;
    Outcome result{"ok"};
  };
  struct Advance {
    uint64_t days;
  };
  struct ExpectError {
    Outcome kind;
  };
  struct Step {
    /// Its key.
    SourceRange range;
    std::variant<Run, Send, Advance, ExpectError> what;
  };

  std::string name;
  SourceRange range;
  uint64_t seed = 0;
  std::vector<Step> steps;
};

/// What it gives can be run only if it has reported nothing.
std::vector<Scenario> readScenarios(EntryReader& in);

} // namespace bsm
