#include "frontend/rules/access.h"

#include "support/overloaded.h"

namespace bsm {
namespace {

/// Statements that fire more rules than this are taken to touch everything, so that no search is long.
constexpr size_t kMostFiredRules = 64;

void readPath(const Schema& schema, const Path& path, StateSet& reads) {
  if (path.origin == Path::Origin::Unknown)
    reads.addEverything();
  if (path.origin == Path::Origin::Saved)
    reads.add(SavedNameId(path.index));
  reads.addLiveness(path.start);
  reads.addLiveness(path.table);
  for (const FieldId link : path.links) {
    reads.add(link);
    reads.addLiveness(schema.fields[link].table);
  }
}

void readCollection(const Schema& schema, CollectionId id, StateSet& reads) {
  const Collection& collection = schema.collections[id];
  reads.addLiveness(collection.members);
  reads.addGrowth(collection.members);
  if (collection.kind != Collection::Kind::Table)
    reads.addLiveness(collection.owner);
  if (collection.kind == Collection::Kind::Linked)
    reads.add(collection.link);
  if (collection.kind == Collection::Kind::List)
    reads.add(id);
}

void writeRows(const Schema& schema, TableId table, StateSet& writes) {
  writes.addLiveness(table);
  writes.addGrowth(table);
  if (table)
    for (const FieldId field : schema.tables[table].fields)
      writes.add(field);
}

/// What the node itself touches, besides its path and its children.
void touch(const Program& program, const Node& node, TableId scope, Access& access) {
  using namespace node;
  auto& [reads, writes] = access;
  std::visit(Overloaded{
                 [&](const ReadField& n) { reads.add(n.field); },
                 [&](const ReadSaved& n) { reads.add(n.name); },
                 [&](const ReadModifier& n) {
                   for (const ModifierId id : program.modifiers.definitions.ids())
                     for (const Modifier::Amount& amount : program.modifiers.definitions[id].amounts)
                       if (amount.key == n.key)
                         reads.add(id);
                 },
                 [&](const HasModifier& n) {
                   reads.add(n.modifier);
                   reads.addLiveness(scope);
                 },
                 [&](const IsAi&) { reads.addLiveness(scope); },
                 [&](const Scan& n) { readCollection(program.schema, n.collection, reads); },
                 [&](const ChangeField& n) { writes.add(n.field); },
                 [&](const ChangeList& n) { writes.add(n.list); },
                 [&](const Save& n) { writes.add(n.name); },
                 [&](const Create& n) {
                   writes.addGrowth(n.table);
                   if (n.saveAs)
                     writes.add(n.saveAs);
                 },
                 [&](const Destroy&) { writes.addLiveness(scope); },
                 [&](const AddModifier& n) { writes.add(n.modifier); },
                 [&](const RemoveModifier& n) { writes.add(n.modifier); },
                 [&](const MovePopulation&) { writeRows(program.schema, scope, writes); },
                 [](const auto&) {},
             },
             node.what);
  if (node.as<Unknown>() || node.as<NamesRows>() || node.as<Flag>()) {
    reads.addEverything();
    writes.addEverything();
  }
}

void merge(Access& into, const Access& other) {
  into.reads.add(other.reads);
  into.writes.add(other.writes);
}

} // namespace

TableId scopeInside(const Schema& schema, const Node& node, const Node& child, TableId scope) {
  if (const auto* block = node.as<node::InScope>())
    return block->path->table;
  if (const auto* scan = node.as<node::Scan>(); scan && scan->runsOnMembers(child))
    return schema.collections[scan->collection].members;
  return scope;
}

void StateSet::add(Part part, uint32_t index) {
  // A game profile may not know which table or link is meant.
  if (index == FieldId::kNone)
    everything_ = true;
  else
    parts_.set(index * static_cast<uint32_t>(Part::Count) + static_cast<uint32_t>(part));
}

void StateSet::add(const StateSet& other) {
  parts_ |= other.parts_;
  everything_ |= other.everything_;
}

bool StateSet::mayOverlap(const StateSet& other) const {
  return everything_ || other.everything_ || parts_.intersects(other.parts_);
}

Access AccessFinder::of(Body body, TableId scope) {
  Direct found;
  for (const Node& statement : body)
    collect(statement, scope, found);
  for (llvm::SparseBitVector<> done; !done.contains(found.fires);) {
    if (found.fires.count() > kMostFiredRules) {
      found.access.reads.addEverything();
      found.access.writes.addEverything();
      break;
    }
    const RuleId next((found.fires - done).find_first());
    done.set(next.index);
    const Direct& fired = direct(next);
    merge(found.access, fired.access);
    found.fires |= fired.fires;
  }
  return found.access;
}

const AccessFinder::Direct& AccessFinder::direct(RuleId id) {
  if (const auto known = rules_.find(id); known != rules_.end())
    return *known->second;
  const Rule& rule = program_.rule(id);
  auto found = std::make_unique<Direct>();
  forEachChild(rule, [&](const Node& statement) { collect(statement, rule.scope, *found); });
  return *(rules_[id] = std::move(found));
}

void AccessFinder::collect(const Node& node, TableId scope, Direct& into) {
  touch(program_, node, scope, into.access);
  if (const Path* path = pathOf(node))
    readPath(program_.schema, *path, into.access.reads);
  if (const RuleId callee = calleeOf(node)) {
    const Direct& called = direct(callee);
    merge(into.access, called.access);
    into.fires |= called.fires;
  }
  if (const auto* fire = node.as<node::Fire>()) {
    const auto* days = fire->days ? fire->days->as<node::Number>() : nullptr;
    if (!days || days->value < Fixed::whole(1))
      into.fires.set(fire->rule.index);
  }
  forEachChild(node, [&](const Node& child) {
    collect(child, scopeInside(program_.schema, node, child, scope), into);
  });
}

} // namespace bsm
