#include "cli/scenarios/explanation.h"

#include "frontend/workspace.h"
#include "support/format.h"
#include "support/text.h"

#include <llvm/ADT/StringExtras.h>

#include <map>

namespace bsm {
namespace {

constexpr size_t kMembersShown = 5;
constexpr size_t kDeepestIndent = 40;

/// A step that is shown, or a note that some are not.
struct Line {
  const ShownStep* step = nullptr;
  bool showsRow = false;
  size_t leftOut = 0;
};

std::vector<Line> linesOf(const ShownSteps& steps) {
  struct Level {
    const ShownStep* step;
    std::map<std::pair<const TracePoint*, bool>, size_t> seen;
  };
  std::vector<Line> lines;
  std::vector<Level> above;
  for (const ShownStep& step : steps) {
    if (step.depth > above.size())
      continue;
    above.resize(step.depth);
    if (!above.empty() && !step.result.empty() && !step.isModifier &&
        ++above.back().seen[{step.point, step.result == "no"}] > kMembersShown) {
      if (lines.back().leftOut == 0 || lines.back().step->depth != step.depth)
        lines.push_back({&step});
      ++lines.back().leftOut;
      continue;
    }
    lines.push_back({&step, !above.empty() && above.back().step->row != step.row});
    above.push_back({&step});
  }
  return lines;
}

std::string textOf(const Line& line) {
  const ShownStep& step = *line.step;
  std::string text(2 * std::min<size_t>(step.depth, kDeepestIndent), ' ');
  if (line.leftOut > 0)
    return text + formatted("... and {} more", line.leftOut);
  if (line.showsRow)
    text += formatted("[{}] ", step.row);
  text += formatted("{}{}  -> {}", step.isModifier ? "modifier " : "", step.text,
                    step.result.empty() ? "stopped" : step.result);
  std::vector<std::string> operands;
  for (const ShownStep::Operand& operand : step.operands)
    if (step.point->role != TracePoint::Role::Step || operand.value != step.result)
      operands.push_back(
          formatted("{} is {}", operand.text.starts_with('{') ? "{ ... }" : operand.text, operand.value));
  if (!operands.empty())
    text += formatted("  ({})", llvm::join(operands, ", "));
  return step.desc.empty() ? text : formatted("{}  \"{}\"", text, step.desc);
}

} // namespace

Probes::Probes(const Workspace& workspace) {
  const Program& program = workspace.program();
  Compilation compilation = compile(workspace, {.localPaths = true, .probes = program.probes});
  for (const auto [rule, entry] : llvm::zip_equal(program.probes, compilation.probes))
    entries_[program.rule(rule).range] = entry;
  bundle = std::make_shared<VerifiedBundle>(std::move(compilation.bundle));
}

ShownSteps showSteps(const Explanation& steps, const Game& game) {
  const Bundle& bundle = game.bundle();
  ShownSteps shown;
  shown.reserve(steps.size());
  for (const ExplainedStep& step : steps) {
    const TracePoint& point = bundle.tracePoints[step.point];
    shown.push_back(
        {.point = &point,
         .depth = step.depth,
         .text = step.modifier ? modifierName(bundle, *step.modifier) : std::string_view(point.text),
         .isModifier = step.modifier.has_value(),
         .desc = step.desc,
         .row = game.show(step.row),
         .result = step.result ? game.show(step.result) : ""});
    for (const auto& [operand, value] : step.operands)
      shown.back().operands.push_back({bundle.tracePoints[operand].text, game.show(value)});
  }
  return shown;
}

void printExplanation(llvm::raw_ostream& out, const ShownSteps& steps, const Bundle& bundle,
                      std::string_view indent) {
  const std::vector<Line> lines = linesOf(steps);
  const auto placeOf = [&](const Line& line) {
    const Site& site = bundle.sites[line.step->point->site];
    return line.leftOut > 0 || line.step->isModifier
               ? ""
               : printable(formatted("{}:{}:{}:", bundle.files[site.file], site.line, site.column));
  };
  size_t width = 0;
  for (const Line& line : lines)
    width = std::max(width, placeOf(line).size());
  for (const Line& line : lines)
    out << formatted("{}{:{}} {}\n", indent, placeOf(line), width, printable(textOf(line)));
}

} // namespace bsm
