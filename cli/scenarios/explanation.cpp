#include "cli/scenarios/explanation.h"

#include "cli/diagnostics/render.h"
#include "frontend/rules/node_groups.h"
#include "frontend/workspace.h"
#include "support/format.h"
#include "support/text.h"

#include <llvm/ADT/StringExtras.h>

#include <map>

namespace bsm {
namespace {

constexpr size_t kLongestText = 60;
constexpr size_t kMembersShown = 5;
constexpr size_t kDeepestIndent = 40;

bool isValue(const Node& node) {
  return std::visit([]<typename Kind>(const Kind&) { return std::convertible_to<Kind, node::AnyValue>; },
                    node.what);
}

/// A long block is shown by what comes before it.
std::string shortText(llvm::StringRef text) {
  const llvm::StringRef start = text.take_front(kLongestText + 1);
  if (start.size() <= kLongestText && !hasLineEnd(start))
    return text.str();
  const llvm::StringRef head =
      start.take_until([](char byte) { return byte == '{' || hasLineEnd({&byte, 1}); }).rtrim();
  return (head + (head.empty() ? "" : " ") + (start.contains('{') ? "{ ... }" : "...")).str();
}

std::string describe(TypedValue typed, const Game& game) {
  switch (typed.type.kind) {
  case Type::Kind::Number:
  case Type::Kind::Int: return Fixed{typed.value}.toString();
  case Type::Kind::Bool: return typed.value != 0 ? "yes" : "no";
  case Type::Kind::Enum: return game.bundle().schema.enums[typed.type.enumId()].values[typed.value];
  case Type::Kind::Link: break;
  }
  return typed.value == Setup::kEmptyLink
             ? "empty"
             : game.pathOf({typed.type.table(), static_cast<uint64_t>(typed.value)});
}

std::string resultOf(const TraceEvent& event, TracePoint::Kind kind, const Game& game) {
  switch (kind) {
  case TracePoint::Kind::Passed: return "yes";
  case TracePoint::Kind::Failed: return "no";
  case TracePoint::Kind::Value: return describe(event.value, game);
  default: return "empty";
  }
}

/// A step that is shown, or a note that some are not.
struct Line {
  const ExplainedStep* step = nullptr;
  bool showsRow = false;
  size_t leftOut = 0;
};

std::vector<Line> linesOf(const Explanation& steps) {
  struct Level {
    const ExplainedStep* step;
    std::map<std::pair<const Node*, bool>, size_t> seen;
  };
  std::vector<Line> lines;
  std::vector<Level> above;
  for (const ExplainedStep& step : steps) {
    if (step.depth > above.size())
      continue;
    above.resize(step.depth);
    if (!above.empty() && !step.result.empty() &&
        ++above.back().seen[{step.node, step.result == "no"}] > kMembersShown) {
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
  const ExplainedStep& step = *line.step;
  std::string text(2 * std::min<size_t>(step.depth, kDeepestIndent), ' ');
  if (line.leftOut > 0)
    return text + formatted("... and {} more", line.leftOut);
  if (line.showsRow)
    text += formatted("[{}] ", step.row);
  text += formatted("{}  -> {}", step.text, step.result.empty() ? "stopped" : step.result);
  std::vector<std::string> operands;
  for (const ExplainedStep::Operand& operand : step.operands)
    if (!step.node->as<node::Step>() || operand.value != step.result)
      operands.push_back(
          formatted("{} is {}", operand.text.starts_with('{') ? "{ ... }" : operand.text, operand.value));
  return operands.empty() ? text : formatted("{}  ({})", text, llvm::join(operands, ", "));
}

} // namespace

Probes::Probes(const Workspace& workspace) : sources(workspace.sources()) {
  const Program& program = workspace.program();
  Compilation compilation = compile(workspace, {.localPaths = true, .probes = program.probes, .trace = true});
  for (const auto [rule, entry] : llvm::zip_equal(program.probes, compilation.probes))
    entries_[program.rule(rule).range] = entry;
  tracePoints_ = std::move(compilation.tracePoints);
  bundle = std::make_shared<VerifiedBundle>(std::move(compilation.bundle));
}

Explanation Probes::explain(const Evaluation& evaluation, const Game& game) const {
  Explanation steps;
  std::vector<size_t> open;
  for (const TraceEvent& event : evaluation.trace) {
    const auto [kind, node] = tracePoints_[event.point];
    if (isValue(*node)) {
      if (kind != TracePoint::Kind::Begin && !open.empty())
        steps[open.back()].operands.push_back(
            {shortText(sources.text(node->range)), resultOf(event, kind, game)});
    } else if (kind == TracePoint::Kind::Begin) {
      steps.push_back({node, static_cast<uint32_t>(open.size()), shortText(sources.text(node->whole())),
                       describe(event.row, game)});
      open.push_back(steps.size() - 1);
    } else {
      steps[open.back()].result = resultOf(event, kind, game);
      open.pop_back();
    }
  }
  return steps;
}

void printExplanation(llvm::raw_ostream& out, const Explanation& steps, const Sources& sources,
                      std::string_view indent) {
  Places places(sources);
  const std::vector<Line> lines = linesOf(steps);
  const auto placeOf = [&](const Line& line) {
    return line.leftOut > 0 ? "" : printable(places.label(line.step->node->range)) + ":";
  };
  size_t width = 0;
  for (const Line& line : lines)
    width = std::max(width, placeOf(line).size());
  for (const Line& line : lines)
    out << formatted("{}{:{}} {}\n", indent, placeOf(line), width, printable(textOf(line)));
}

} // namespace bsm
