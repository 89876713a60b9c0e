#include "analysis/warnings/warning.h"

namespace bsm {
namespace {

void checkInside(Findings& findings, const Rule& rule, const Node& node, TableId scope) {
  if (const auto* loop = node.as<node::While>();
      loop && !loop->parts->count && !loop->parts->max && !loop->parts->limit.empty()) {
    const StateSet reads = findings.access.of(loop->parts->limit, scope).reads;
    // A limit that may read anything overlaps even nothing, and the body need not be looked at.
    if (!reads.mayOverlap({}) && !findings.access.of(loop->parts->body, scope).writes.mayOverlap(reads))
      findings
          .warn(node.range, rule.name,
                "this loop changes nothing that its `limit` reads, so once it starts it never ends")
          .notes = {{formatted(
          "it is stopped after {}; change what the `limit` reads, or give the loop a `count` or `max`",
          counted(findings.program.settings.limits.loop, "round"))}};
  }
  forEachChild(node, [&](const Node& child) {
    checkInside(findings, rule, child, scopeInside(findings.program.schema, node, child, scope));
  });
}

void check(Findings& findings) {
  for (const RuleId id : findings.program.allRules()) {
    const Rule& rule = findings.program.rule(id);
    if (findings.summaries[id].hasOpenLoop)
      forEachChild(rule, [&](const Node& statement) { checkInside(findings, rule, statement, rule.scope); });
  }
}

} // namespace

const Warning warning::kEndlessLoop{
    {"endless-loop", Severity::Warning, "A `while` changes nothing that its `limit` reads.",
     R"(The loop has no `count` or `max`, and neither its body nor anything that the body calls or fires at once
changes a field, list, modifier, saved name or table that the `limit` reads. If it runs one round it runs until
the `loop` limit stops the evaluation.

```text
while = { limit = { debt > 0 }  subtract_gold = 1 }
```

Usually a statement is missing, or changes the wrong field. If the loop is meant to run a number of times, give
it a `count`.)"},
    check};

} // namespace bsm
