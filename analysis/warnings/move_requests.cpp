#include "analysis/warnings/warning.h"

namespace bsm {
namespace {

void check(Findings& findings) {
  const Settings& settings = findings.program.settings;
  for (const cost::OutlineId outline : findings.graph.roots) {
    if (findings.graph.ruleOf(outline).kind != RuleKind::System)
      continue;
    const Rule& system = findings.graph.ruleOf(outline);
    const double rows =
        std::min<double>(settings.portionRows, cost::rowsOf(findings.program.schema, system.scope));
    const double moves = findings.graph.costOf(outline).moves;
    if (cost::product(rows, moves) <= static_cast<double>(settings.limits.moveRequests))
      continue;
    findings
        .warn(system.range, system.name,
              formatted("`{}` can pass the `move_requests` limit of {}: {} in a portion x {}: {}",
                        system.name, figure(settings.limits.moveRequests), counted(rows, "row"),
                        counted(moves, "move"), counted(cost::product(rows, moves), "request")))
        .notes = {{"such a portion loses all its moves and writes; give the iterator or loop round the move "
                   "a `max`, or lower "
                   "`portion_rows` in project.bsm"}};
  }
}

} // namespace

const Warning warning::kMoveRequests{
    {"move-requests", Severity::Warning,
     "One portion of a system can ask for more moves than the limit allows.",
     R"(The most `move_population` statements that one row can run, times the rows of a portion, is over
`limits = { move_requests = ... }`. A portion that passes the limit loses all of its moves and its writes for
the day.

```text
spread = { scope = pop  effect = {
    location = { every_neighbor = { root = { move_population = { to = prev  amount = 10 } } } }
} }
```

Choose one destination with `ordered_` or `random_`, give the iterator or loop a constant `max`, lower
`portion_rows`, or raise the limit.)"},
    check};

} // namespace bsm
