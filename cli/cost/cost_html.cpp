#include "analysis/wording.h"
#include "cli/cost/cost_report.h"
#include "cli/diagnostics/excerpt.h"
#include "cli/json_text.h"
#include "frontend/project/project.h"
#include "frontend/workspace.h"
#include "support/format.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>

#include <map>

namespace bsm {
namespace {

constexpr unsigned char kPage[] = {
#include "generated/cost/page.html.inc"
};
constexpr unsigned char kPageScripts[] = {
#include "generated/cost/page_shares.js.inc"
#include "generated/cost/page_view.js.inc"
};

constexpr uint32_t kLinesBefore = 3;
constexpr uint32_t kLinesAfter = 12;
constexpr double kStatementsWorthReading = 100;

/// Members and statements, or how many times each counts.
struct Amount {
  double members;
  double statements;

  Amount of(double someMembers, double someStatements) const {
    return {cost::product(members, someMembers), cost::product(statements, someStatements)};
  }
};

std::string_view viewOf(const cost::EntryPoint& entry) {
  if (entry.hasPeriod())
    return "daily";
  return entry.cadence == cost::EntryPoint::Cadence::Unknown ? "unknown" : "once";
}

/// The page's data, which page_shares.js describes: the cost graph itself, unfolded only as far as it is
/// drawn.
class PageData {
public:
  explicit PageData(const CostReport& report) : report_(report), graph_(report.model.graph) {}

  Json make() && {
    Json views{{"daily", Json::array()}, {"unknown", Json::array()}, {"once", Json::array()}};
    for (const cost::EntryCost& line : report_.entries)
      views[viewOf(*line.entry)].push_back(frameOfEntry(line));
    // The list grows as it is read.
    Json bodies = Json::array();
    while (bodies.size() < bodies_.size())
      bodies.push_back(bodyOf(bodies_[bodies.size()]));
    Json uncounted = uncountedScans();
    return {{"name", projectName()},
            {"errors", report_.workspace.diagnostics().size()},
            {"placed", report_.placedShare},
            {"top", report_.top},
            {"views", std::move(views)},
            {"bodies", std::move(bodies)},
            {"uncounted", std::move(uncounted)},
            {"scripts", std::move(scripts_)},
            {"files", files()}};
  }

private:
  using Kind = cost::Step::Kind;

  const std::vector<Package>& packages() const { return report_.workspace.project().packages; }

  std::string projectName() const {
    const auto own = std::ranges::find(packages(), false, &Package::base);
    return own == packages().end() ? "" : own->name;
  }

  Json frameOfEntry(const cost::EntryCost& line) {
    const double runs = line.entry->hasPeriod() ? line.runsPerDay.value_or(0) : 1;
    const std::string about =
        line.entry->hasPeriod()
            ? formatted("Runs {}: {} a day, of {} and {} each.", cadenceOf(*line.entry), counted(runs, "run"),
                        counted(line.membersPerRun, "member"), counted(line.statementsPerRun, "statement"))
            : formatted("Runs {}.", cadenceOf(*line.entry));
    return frame("entry", scriptOf(report_.program.rule(line.entry->rule)),
                 Amount{runs, runs}.of(line.membersPerRun, line.statementsPerRun),
                 graph_.outlines[line.outline].first, about);
  }

  Json bodyOf(cost::StepId id) {
    Json frames = Json::array();
    addFrames(id, {1, 1}, frames);
    return {{"members", graph_.costs[id].expected},
            {"statements", graph_.costs[id].statements},
            {"own", graph_.steps[id].kind == Kind::Scan ? graph_.steps[id].size : 0},
            {"frames", std::move(frames)}};
  }

  void addFrames(cost::StepId parent, Amount parentTimes, Json& frames) {
    for (const cost::StepId id : graph_.childrenOf(parent)) {
      const cost::Step& step = graph_.steps[id];
      const Amount times = parentTimes.of(step.times.expected, step.times.expected * step.times.odds);
      Amount weight = times.of(graph_.costs[id].expected, graph_.costs[id].statements);
      weight.members =
          cost::believed(weight.members, cost::product(times.statements, graph_.costs[id].likely));
      if (weight.members + weight.statements == 0)
        continue;
      if (step.runsAtOnce()) {
        const bool call = step.kind == Kind::Call;
        frames.push_back(frame(call ? "call" : "fire", scriptOf(graph_.ruleOf(step.target)), weight,
                               graph_.outlines[step.target].first,
                               formatted("{} at {}.", call ? "Called" : "Fired", placeOf(step.node->range))));
      } else if (step.kind == Kind::Scan || step.kind == Kind::Loop) {
        frames.push_back(frame(step.kind == Kind::Scan ? "scan" : "loop", scriptOf(*step.node), weight, id,
                               sizeOf(report_.program, step) + " each time."));
      } else {
        addFrames(id, times, frames);
      }
    }
  }

  Json frame(std::string_view kind, size_t script, Amount weight, cost::StepId body, std::string_view about) {
    Json result{{"kind", kind},
                {"script", script},
                {"members", weight.members},
                {"statements", weight.statements},
                {"about", about}};
    // Most entry points of a large mod cost next to nothing, and their text would be most of the page.
    if (weight.members > 0 || weight.statements >= kStatementsWorthReading)
      addLines(places_[script], kLinesBefore, kLinesAfter);
    const auto [known, added] = bodyIndexes_.try_emplace(body, bodies_.size());
    if (added)
      bodies_.push_back(body);
    result["body"] = known->second;
    return result;
  }

  /// The scans that are in no frame.
  Json uncountedScans() {
    Json scans = Json::array();
    for (const RuleId rule : report_.program.allRules())
      for (const Node* scan : report_.model.rules.summaries[rule].scans)
        if (report_.sources[scan->range.file].reported &&
            !scriptIndexes_.contains({scan->range, nameOfRepeat(*scan)}))
          scans.push_back(scriptOf(*scan));
    return scans;
  }

  std::string nameOfRepeat(const Node& node) const {
    return node.as<node::Scan>() ? iteratorName(report_.program, report_.sources, node) : "while";
  }

  size_t scriptOf(const Node& node) {
    return scriptAt(node.range, nameOfRepeat(node), node.as<node::Scan>() ? "iterator" : "loop");
  }

  size_t scriptOf(const Rule& rule) {
    const SourceRange block = CostReport::blockOf(rule);
    return scriptAt(block.file ? block : rule.range, report_.titleOf(rule),
                    rule.entry ? rule.entry->label : nameOf(static_cast<Content>(rule.kind)));
  }

  size_t scriptAt(SourceRange range, const std::string& name, std::string_view label) {
    const auto [known, added] = scriptIndexes_.try_emplace({range, name}, scripts_.size());
    if (added) {
      addLines(range, 0, 0);
      places_.push_back(range);
      scripts_.push_back({{"name", name},
                          {"label", label},
                          {"file", lines_.find(range.file) - lines_.begin()},
                          {"line", report_.sources.begin(range).line}});
    }
    return known->second;
  }

  std::string placeOf(SourceRange range) const {
    return formatted("{}:{}", report_.sources[range.file].relativePath, report_.sources.begin(range).line);
  }

  void addLines(SourceRange range, uint32_t before, uint32_t after) {
    const LineMap& lines = report_.sources[range.file].lines();
    const uint32_t at = lines.lineOf(range.begin);
    std::map<uint32_t, std::string>& known = lines_[range.file];
    for (uint32_t line = std::max(at, before + 1) - before; line <= std::min(at + after, lines.lineCount());
         ++line)
      if (const auto [text, added] = known.try_emplace(line); added)
        text->second =
            excerptOf(report_.sources, {range.file, lines.lineStart(line), lines.lineStart(line)}).after;
  }

  /// Paths start at their game or mod, so that the page tells nothing of the folders above.
  Json files() const {
    Json list = Json::array();
    for (const auto& [file, lines] : lines_) {
      const SourceFile& source = report_.sources[file];
      const std::string& package = packages()[source.package].name;
      list.push_back({{"path", source.relativePath},
                      {"package", package == projectName() ? "" : package},
                      {"lines", lines}});
    }
    return list;
  }

  const CostReport& report_;
  const cost::CostGraph& graph_;
  std::vector<cost::StepId> bodies_;
  llvm::DenseMap<cost::StepId, size_t> bodyIndexes_;
  Json scripts_ = Json::array();
  std::vector<SourceRange> places_;
  std::map<std::pair<SourceRange, std::string>, size_t> scriptIndexes_;
  /// By file and line number.
  llvm::MapVector<FileId, std::map<uint32_t, std::string>> lines_;
};

} // namespace

void renderCostHtml(llvm::raw_ostream& out, const CostReport& report) {
  const auto [head, rest] = llvm::toStringRef(llvm::ArrayRef(kPage)).split("{{data}}");
  const auto [middle, tail] = rest.split("{{scripts}}");
  out << head;
  // With no `<` in it, nothing in a script's text can end the element that holds the data.
  for (const char byte : jsonText(PageData(report).make()))
    byte == '<' ? out << "\\u003c" : out << byte;
  out << middle << llvm::toStringRef(llvm::ArrayRef(kPageScripts)) << tail;
}

} // namespace bsm
