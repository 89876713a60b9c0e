#include "frontend/rules/access.h"

namespace bsm {
namespace {

/// Statements that fire more rules than this are taken to touch everything, so that no search is long.
constexpr size_t kMostFiredRules = 64;

void addTouch(const Program& program, Touch touch, StateSet& set) {
  using enum Touch::Part;
  const TableId table(touch.index);
  switch (touch.part) {
  case Field:
    // Whoever could read a new row's field has read that the table grew.
    if (touch.row != Touch::Row::New)
      set.add(FieldId(touch.index));
    break;
  case Members:
  case Membership: set.add(CollectionId(touch.index)); break;
  case Modifier: set.add(ModifierId(touch.index)); break;
  case ModifierKey:
    for (const ModifierId id : program.modifiers.definitions.ids())
      for (const auto& [key, amount] : program.modifiers.definitions[id].amounts)
        if (key.index == touch.index)
          set.add(id);
    break;
  case SavedName: set.add(SavedNameId(touch.index)); break;
  case Liveness: set.addLiveness(table); break;
  case Growth: set.addGrowth(table); break;
  case People:
    set.addLiveness(table);
    set.addGrowth(table);
    if (table)
      for (const FieldId field : program.schema.tables[table].fields)
        set.add(field);
    break;
  case Unmodelled:
  case Unknown: set.addEverything(); break;
  // No script changes the first, and none reads the others.
  case Controller:
  case Fired:
  case Draws:
  case Errors: break;
  }
}

void merge(Access& into, const Access& other) {
  into.reads.add(other.reads);
  into.writes.add(other.writes);
}

} // namespace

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
  forEachTouch(program_.schema, node, scope, [&](Touch touch) {
    addTouch(program_, touch, touch.changes() ? into.access.writes : into.access.reads);
  });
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
