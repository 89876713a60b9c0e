#pragma once

#include "backend/compile.h"
#include "runtime/game.h"

#include <map>

namespace bsm {

/// How one condition or formula statement came out.
struct ExplainedStep {
  /// A value that the statement used, other than a literal.
  struct Operand {
    std::string text;
    std::string value;
  };
  const Node* node = nullptr;
  /// The steps inside a step follow it, one deeper.
  uint32_t depth = 0;
  /// Shortened to one line.
  std::string text;
  /// As a path, such as `country:red`.
  std::string row;
  /// `yes`, `no` or the running number. Empty if a script error stopped it.
  std::string result;
  std::vector<Operand> operands;
};

using Explanation = std::vector<ExplainedStep>;

/// A workspace, compiled so that its probes can be run and explained.
class Probes {
public:
  /// The workspace must have no errors, and outlive this. Throws Failure for a mod of an existing game.
  explicit Probes(const Workspace& workspace);

  /// Runs the probe whose rule has that range.
  Evaluation run(SourceRange probe, Game& game, Slot row) const {
    return game.evaluate(entries_.at(probe), row);
  }
  Explanation explain(const Evaluation& evaluation, const Game& game) const;

  const Sources& sources;
  SharedBundle bundle;

private:
  std::map<SourceRange, EntryId> entries_;
  std::vector<TracePoint> tracePoints_;
};

/// A line for each step, with its place. Of an iterator's many members, only a few of each outcome are shown.
void printExplanation(llvm::raw_ostream& out, const Explanation& steps, const Sources& sources,
                      std::string_view indent);

} // namespace bsm
