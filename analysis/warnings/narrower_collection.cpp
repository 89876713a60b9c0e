#include "analysis/edits.h"
#include "analysis/warnings/evidence.h"

namespace bsm {
namespace {

using Mode = node::Scan::Mode;
using Origin = Path::Origin;

/// A test `link = owner` that keeps only the members of the owner's collection.
struct OwnerTest {
  const Node* test;
  const Node* owner;
  const Collection* collection;
};

/// The conditions that a member must pass for the scan to do anything with it.
Body filterOf(const node::Scan& scan) {
  if (scan.mode != Mode::Any)
    return scan.parts->limit;
  return scan.test == node::Scan::Test::One || scan.test == node::Scan::Test::Count ? scan.parts->body
                                                                                    : Body{};
}

const Collection* collectionBy(const Schema& schema, TableId members, const Node& link, const Node& owner) {
  const Path* from = link.as<node::Row>() ? pathOf(link) : nullptr;
  const Path* to = owner.as<node::Row>() ? pathOf(owner) : nullptr;
  if (!from || !to || from->origin != Origin::This || from->links.size() != 1 || to->origin == Origin::This ||
      to->origin == Origin::Unknown || !to->keys.empty())
    return nullptr;
  const auto found = llvm::find_if(schema.collections, [&](const Collection& collection) {
    return collection.kind == Collection::Kind::Linked && collection.link == from->links[0] &&
           collection.members == members;
  });
  return found == schema.collections.end() ? nullptr : &*found;
}

std::optional<OwnerTest> findOwnerTest(const Schema& schema, TableId members, Body filter) {
  for (const Node& test : filter) {
    // What follows may name the member in another way.
    if (test.as<node::Let>())
      break;
    if (const auto* logic = test.as<node::Logic>(); logic && !logic->any && !logic->negated)
      if (const std::optional<OwnerTest> inner = findOwnerTest(schema, members, logic->body))
        return inner;
    const auto* compare = test.as<node::Compare>();
    if (!compare || compare->comparison != Comparison::Equal)
      continue;
    if (const Collection* collection = collectionBy(schema, members, *compare->left, *compare->right))
      return OwnerTest{&test, compare->right, collection};
    if (const Collection* collection = collectionBy(schema, members, *compare->right, *compare->left))
      return OwnerTest{&test, compare->left, collection};
  }
  return std::nullopt;
}

/// Whether the scan stands where `this` is surely `root`.
bool runsOnRoot(const Rule& rule, const Node& scan) {
  bool onRoot = rule.entry != nullptr;
  forEachChild(rule, [&](const Node& statement) {
    if (statement.whole().contains(scan.range))
      forEachNode(statement, [&](const Node& outer) {
        if (&outer != &scan && outer.whole().contains(scan.range) &&
            (outer.as<node::InScope>() || outer.as<node::Scan>()))
          onRoot = false;
      });
  });
  return onRoot;
}

bool usesPrev(const Program& program, const Node& scan, const Node& except) {
  bool found = false;
  forEachNode(scan, [&](const Node& node) {
    const Path* path = pathOf(node);
    const RuleId callee = calleeOf(node);
    found |=
        &node != &except && ((path && path->origin == Origin::Prev) || (callee && program.rule(callee).prev));
  });
  return found;
}

/// Whether walking the collection meets the same members, and the same errors.
bool keepsResult(Findings& findings, const Rule& rule, const node::Scan& scan, const OwnerTest& found) {
  const TableId members = found.collection->members;
  if (rule.hasParameters || !findings.program.policy.seesAllScripts ||
      findings.sources.text(found.test->whole()).contains('#'))
    return false;
  for (const Node& earlier : filterOf(scan))
    if (earlier.range.begin < found.test->range.begin && findings.summaries.allTraits(earlier).mayFault)
      return false;
  // `every_` tests each member as it reaches it, so an earlier member's effects can bring a later one in.
  return scan.mode != Mode::Every || !findings.access.of(scan.parts->body, members)
                                          .writes.mayOverlap(findings.access.of(*found.test, members).reads);
}

std::vector<TextEdit> fixOf(Findings& findings, const Rule& rule, const Node& node, const OwnerTest& found,
                            std::string key) {
  const auto& scan = *node.as<node::Scan>();
  if (!keepsResult(findings, rule, scan, found))
    return {};
  const bool wholeLimit =
      scan.parts->limit.size() == 1 && &scan.parts->limit[0] == found.test &&
      findings.sources.text(scan.parts->limitEntry).find_first_of("#@") == std::string_view::npos;
  const TextEdit dropTest =
      removal(findings.sources, wholeLimit ? scan.parts->limitEntry : found.test->whole());
  const Path& owner = *pathOf(*found.owner);
  if (owner.isJust(Origin::Prev) || (owner.isJust(Origin::Root) && runsOnRoot(rule, node)))
    return {{node.range, std::move(key)}, dropTest};
  // A scope block round the scan changes what `prev` and the scan's outer values mean.
  const bool outerValues = scan.parts->quota || (scan.parts->max && !scan.parts->max->as<node::Number>());
  if (owner.origin == Origin::Prev || outerValues || usesPrev(findings.program, node, *found.owner))
    return {};
  return {{node.range, formatted("{} = {{ {}", findings.sources.text(found.owner->range), key)},
          dropTest,
          {{node.range.file, node.end, node.end}, " }"}};
}

Diagnostic describe(const Findings& findings, const Node& node, const node::Scan::Narrower& narrower) {
  const Program& program = findings.program;
  const Collection& walked = program.schema.collections[node.as<node::Scan>()->collection];
  Diagnostic warning{
      .kind = &warning::kNarrowerCollection.kind,
      .message = formatted(
          "`{}` searches {} for the {} or so that `{}`{} holds",
          iteratorName(program, findings.sources, node),
          counted(cost::averageSize(program.schema, walked), rowNoun(program, walked.members)),
          figure(narrower.collection
                     ? cost::averageSize(program.schema, program.schema.collections[narrower.collection])
                     : 1),
          narrower.key, narrower.owner.empty() ? "" : formatted(" of `{}`", narrower.owner)),
      .notes = {{narrower.test.begin < node.range.begin
                     ? "the scan ignores this scope, so it covers the whole game"
                     : "this test keeps only those",
                 narrower.test}}};
  if (narrower.replaces)
    warning.fix = {{node.range, std::string(narrower.key)}};
  return warning;
}

/// What the schema's links show; a game profile's own table has been looked up already.
std::optional<Diagnostic> byLink(Findings& findings, const Rule& rule, const Node& node) {
  const Program& program = findings.program;
  const auto& scan = *node.as<node::Scan>();
  const Collection& table = program.schema.collections[scan.collection];
  const std::optional<OwnerTest> found = table.kind == Collection::Kind::Table && !table.typicalSize
                                             ? findOwnerTest(program.schema, table.members, filterOf(scan))
                                             : std::nullopt;
  if (!found)
    return std::nullopt;
  const std::string key = formatted("{}{}", iteratorPrefix(scan.mode), found->collection->name);
  Diagnostic warning =
      describe(findings, node,
               {key, findings.sources.text(found->owner->range),
                CollectionId(found->collection - program.schema.collections.data()), found->test->whole()});
  warning.fix = fixOf(findings, rule, node, *found, key);
  return warning;
}

void check(Findings& findings) {
  DearestVisits<const Node*> dearest;
  for (const cost::VisitId id : findings.visits.ids())
    if (findings.stepOf(id).kind == cost::Step::Kind::Scan)
      dearest.offer(findings.stepOf(id).node, id, findings.rankOf(id));

  for (const RuleId id : findings.program.allRules()) {
    const Rule& rule = findings.program.rule(id);
    for (const Node* node : findings.summaries[id].scans) {
      if (!findings.sources[node->range.file].reported)
        continue;
      const node::Scan::Narrower* narrower = node->as<node::Scan>()->parts->narrower;
      std::optional<Diagnostic> found =
          narrower ? describe(findings, *node, *narrower) : byLink(findings, rule, *node);
      if (!found)
        continue;
      const cost::VisitId visit = dearest.find(node);
      // Nothing leads to it, and its name says that only its author runs it, from the console.
      if (!visit && !findings.program.policy.seesAllScripts &&
          llvm::StringRef(rule.name).contains_insensitive("debug"))
        continue;
      // Halved, so that it follows a cost warning at the same place.
      Diagnostic& warning = findings.warn(node->range, rule.name, std::move(found->message),
                                          visit ? findings.rankOf(visit) / 2 : 0);
      warning.notes = std::move(found->notes);
      warning.fix = std::move(found->fix);
      if (visit && findings.visits[visit].entry->hasPeriod())
        warning.notes.push_back(
            {arithmeticOf(findings, visit), findings.program.rule(findings.visits[visit].entry->rule).range});
    }
  }
}

} // namespace

const Warning warning::kNarrowerCollection{{"narrower-collection", Severity::Warning,
                                            "A scan keeps only rows that a collection already holds.",
                                            R"(```text
every_province = { limit = { owner = root  port = yes }  add_grain = 1 }
```

visits every province to find those of one country. The collection goes straight to them:

```text
every_owned_province = { limit = { port = yes }  add_grain = 1 }
```

`--fix` makes this change, inside a scope block where the owner is not the current row. It leaves the scan
alone if the result could differ: when the body changes the link or destroys rows, a test before it can stop on
an error, the scope block would change `prev`, or the rule has parameters.

In a mod for an existing game, the game's profile also says which tests have a narrower iterator or a link:
`any_state = { is_controlled_by = ROOT }` can be `any_controlled_state`. There `--fix` renames the iterator if the
test names the current scope, and keeps the test.)",
                                            /*numerous=*/true},
                                           check};

} // namespace bsm
