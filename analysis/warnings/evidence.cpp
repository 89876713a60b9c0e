#include "analysis/warnings/evidence.h"

#include <llvm/ADT/StringExtras.h>

namespace bsm {
namespace {

using namespace cost;

constexpr size_t kLongestPath = 16;

/// The innermost of the scans, loops, calls and fires that lead to the visit, outermost first.
llvm::SmallVector<VisitId> wayTo(const Findings& findings, VisitId id) {
  llvm::SmallVector<VisitId> way;
  while ((id = findings.visits[id].parent) && way.size() < kLongestPath)
    way.push_back(id);
  std::ranges::reverse(way);
  return way;
}

std::string rowsOfEntry(const Program& program, const EntryPoint& entry) {
  const TableId scope = program.rule(entry.rule).scope;
  return counted(entry.rows,
                 scope && entry.rows <= rowsOf(program.schema, scope) ? rowNoun(program, scope) : "run");
}

std::string describe(const Findings& findings, VisitId id) {
  const Step& step = findings.stepOf(id);
  if (!step.target)
    return formatted("inside this {} of {}", step.kind == Step::Kind::Scan ? "scan" : "loop",
                     sizeOf(findings.program, step));
  return formatted("`{}` {} `{}`{}", findings.ruleOf(id).name,
                   step.kind == Step::Kind::Call ? "calls" : "fires", findings.graph.ruleOf(step.target).name,
                   step.kind == Step::Kind::Timer ? " after a delay" : "");
}

} // namespace

std::string arithmeticOf(const Findings& findings, VisitId id) {
  const Visit& visit = findings.visits[id];
  const EntryPoint& entry = *visit.entry;
  std::vector<std::string> factors;
  // The rows, members or rounds that were last started on, which the next factor's runs are a part of.
  std::string whole = entry.hasPeriod() ? rowsOfEntry(findings.program, entry) : counted(1, "run");
  double size = entry.hasPeriod() ? entry.rows : 1;
  double runs = 1;
  const auto addFactor = [&](double nextRuns) {
    const double part = nextRuns / runs;
    if (part < size * 0.99)
      factors.push_back(figure(part) + " of " + whole);
    else if (part > size * 1.01)
      factors.push_back(counted(part, "time"));
    else if (size != 1 || !factors.empty())
      factors.push_back(whole);
    runs = nextRuns;
  };
  for (const VisitId outer : wayTo(findings, id)) {
    if (std::string repeats = sizeOf(findings.program, findings.stepOf(outer)); !repeats.empty()) {
      addFactor(findings.visits[outer].runs);
      whole = std::move(repeats);
      size = findings.stepOf(outer).size;
    }
  }
  addFactor(visit.runs);
  const bool isScan = findings.stepOf(id).kind == Step::Kind::Scan;
  factors.push_back(isScan ? sizeOf(findings.program, findings.stepOf(id))
                           : counted(findings.graph.costs[visit.step].expected, "member"));
  if (visit.allRuns > visit.runs * 1.01)
    factors.push_back(counted(visit.allRuns / visit.runs, "call"));

  const double members = findings.membersOf(id);
  const std::string total =
      (findings.likelyMembersOf(id) < members / 2 ? "up to " : "") + counted(members, "member");
  return entry.hasPeriod()
             ? formatted("{}, {}: {} a day", llvm::join(factors, " x "), cadenceOf(entry), total)
             : formatted("{}: {} a run", llvm::join(factors, " x "), total);
}

Note noteOf(const Program& program, const EntryPoint& entry) {
  const Rule& rule = program.rule(entry.rule);
  const bool selfArming = entry.cadence == EntryPoint::Cadence::SelfArming;
  return {formatted("the {} `{}` {} {}{}", rule.entry->label, rule.name, selfArming ? "fires itself" : "runs",
                    cadenceOf(entry),
                    entry.hasPeriod() && entry.rows != 1 ? " for " + rowsOfEntry(program, entry) : ""),
          rule.range};
}

std::vector<Note> pathTo(const Findings& findings, VisitId id) {
  std::vector<Note> notes{noteOf(findings.program, *findings.visits[id].entry)};
  const llvm::SmallVector<VisitId> way = wayTo(findings, id);
  if (!way.empty() && findings.visits[way.front()].parent)
    notes.push_back({formatted("it leads, by a long way, to `{}`", findings.ruleOf(way.front()).name),
                     findings.ruleOf(way.front()).range});
  for (const VisitId outer : way)
    if (const Node* node = findings.stepOf(outer).node)
      notes.push_back({describe(findings, outer), node->range});
  return notes;
}

} // namespace bsm
