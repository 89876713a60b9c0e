#pragma once

#include "backend/compile.h"
#include "runtime/game.h"

#include <map>

namespace bsm {

/// An ExplainedStep in words, which outlasts its game but not its bundle.
struct ShownStep {
  struct Operand {
    std::string_view text;
    std::string value;
  };
  const TracePoint* point = nullptr;
  uint32_t depth = 0;
  /// Of the statement, or the modifier's name.
  std::string_view text;
  bool isModifier = false;
  std::string desc;
  /// As a path, such as `country:red`.
  std::string row;
  /// `yes`, `no` or a number. Empty if a script error stopped it.
  std::string result;
  std::vector<Operand> operands;
};

using ShownSteps = std::vector<ShownStep>;

ShownSteps showSteps(const Explanation& steps, const Game& game);

/// A workspace, compiled so that its probes can be run and explained.
class Probes {
public:
  /// The workspace must have no errors. Throws Failure for a mod of an existing game.
  explicit Probes(const Workspace& workspace);

  /// That of the probe whose rule has that range.
  EntryId entryAt(SourceRange probe) const { return entries_.at(probe); }

  SharedBundle bundle;

private:
  std::map<SourceRange, EntryId> entries_;
};

/// A line for each step, with its place. Of an iterator's many members, only a few of each outcome are shown.
void printExplanation(llvm::raw_ostream& out, const ShownSteps& steps, const Bundle& bundle,
                      std::string_view indent);

} // namespace bsm
