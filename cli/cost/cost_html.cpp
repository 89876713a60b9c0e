#include "analysis/wording.h"
#include "cli/cost/cost_report.h"
#include "cli/diagnostics/excerpt.h"
#include "cli/diagnostics/json.h"
#include "cli/json_text.h"
#include "support/format.h"

#include <llvm/ADT/MapVector.h>

#include <map>

namespace bsm {
namespace {

constexpr unsigned char kPage[] = {
#include "generated/cost/flame_graph.html.inc"
};

/// The page's data: the cost graph itself, which the page unfolds only as far as it draws.
class FlameData {
public:
  explicit FlameData(const CostReport& report)
      : report_(report), graph_(report.model.graph), places_(report.sources) {}

  Json make() && {
    Json entries = Json::array();
    for (const cost::EntryCost& line : report_.entries) {
      if (line.membersPerRun == 0)
        continue;
      const Rule& rule = report_.program.rule(line.entry->rule);
      Json& frame = entries.emplace_back(frameAt(rule.range, "entry", rule.name, line.membersPerRun));
      frame["about"] = formatted("{}, {}", rule.entry->label, cadenceOf(*line.entry));
      frame["times"] = line.runsPerDay.value_or(1);
      frame["daily"] = line.runsPerDay.has_value();
      frame["rule"] = indexOf(line.outline);
    }
    // The list grows as it is read.
    Json rules = Json::array();
    while (rules.size() < outlines_.size())
      rules.push_back(framesInside(graph_.outlines[outlines_[rules.size()]].first));
    Json sources = Json::object();
    for (const auto& [file, lines] : lines_)
      sources[places_.path(file)] = lines;
    return {{"name", report_.program.settings.name},
            {"placed", report_.placedShare},
            {"entries", std::move(entries)},
            {"rules", std::move(rules)},
            {"sources", std::move(sources)}};
  }

private:
  size_t indexOf(cost::OutlineId outline) {
    const auto [known, added] = indexes_.try_emplace(outline, outlines_.size());
    if (added)
      outlines_.push_back(outline);
    return known->second;
  }

  Json framesInside(cost::StepId parent) {
    Json frames = Json::array();
    addFrames(parent, 1, frames);
    return frames;
  }

  void addFrames(cost::StepId parent, double parentTimes, Json& frames) {
    for (const cost::StepId id : graph_.childrenOf(parent)) {
      const cost::Step& step = graph_.steps[id];
      const double times = cost::product(parentTimes, step.times.expected);
      const double members = graph_.costs[id].expected;
      if (times == 0 || members == 0)
        continue;
      if (!step.runsAtOnce() && step.kind != cost::Step::Kind::Scan && step.kind != cost::Step::Kind::Loop) {
        addFrames(id, times, frames);
        continue;
      }
      Json frame = step.runsAtOnce() ? frameOfRule(step, members) : frameOfRepeat(id, members);
      frame["times"] = times;
      frames.push_back(std::move(frame));
    }
  }

  Json frameOfRule(const cost::Step& step, double members) {
    const bool call = step.kind == cost::Step::Kind::Call;
    Json frame = frameAt(step.node->range, call ? "call" : "fire", graph_.ruleOf(step.target).name, members);
    frame["about"] = call ? "called here" : "fired here";
    frame["rule"] = indexOf(step.target);
    return frame;
  }

  Json frameOfRepeat(cost::StepId id, double members) {
    const cost::Step& step = graph_.steps[id];
    const auto* scan = step.node->as<node::Scan>();
    const Program& program = report_.program;
    Json frame = frameAt(step.node->range, scan ? "scan" : "loop",
                         scan ? iteratorName(program, report_.sources, *step.node) : "while", members);
    frame["about"] = sizeOf(program, step);
    frame["own"] = scan ? step.size : 0;
    frame["inside"] = framesInside(id);
    return frame;
  }

  Json frameAt(SourceRange range, std::string_view kind, std::string_view name, double members) {
    Json frame{{"kind", kind}, {"name", name}, {"members", members}};
    addPlace(frame, places_, range);
    addLinesAround(range);
    return frame;
  }

  void addLinesAround(SourceRange range) {
    constexpr uint32_t kBefore = 3;
    constexpr uint32_t kAfter = 12;
    const LineMap& lines = report_.sources[range.file].lines();
    const uint32_t at = lines.lineOf(range.begin);
    std::map<uint32_t, std::string>& known = lines_[range.file];
    for (uint32_t line = std::max(at, kBefore + 1) - kBefore;
         line <= std::min(at + kAfter, lines.lineCount()); ++line)
      if (const auto [text, added] = known.try_emplace(line); added)
        text->second =
            excerptOf(report_.sources, {range.file, lines.lineStart(line), lines.lineStart(line)}).after;
  }

  const CostReport& report_;
  const cost::CostGraph& graph_;
  Places places_;
  std::vector<cost::OutlineId> outlines_;
  llvm::DenseMap<cost::OutlineId, size_t> indexes_;
  /// By file and line number.
  llvm::MapVector<FileId, std::map<uint32_t, std::string>> lines_;
};

} // namespace

void renderCostHtml(llvm::raw_ostream& out, const CostReport& report) {
  const auto [head, tail] =
      llvm::StringRef(reinterpret_cast<const char*>(kPage), sizeof kPage).split("{{data}}");
  out << head;
  // With no `<` in it, nothing in a script's text can end the element that holds the data.
  for (const char byte : jsonText(FlameData(report).make()))
    byte == '<' ? out << "\\u003c" : out << byte;
  out << tail;
}

} // namespace bsm
