#include "frontend/rules/touch.h"

#include "frontend/rules/node_groups.h"
#include "support/overloaded.h"

#include <llvm/ADT/STLExtras.h>

#include <utility>

namespace bsm {
namespace {

bool canOverflow(node::Step::Op op) {
  using enum node::Step::Op;
  return op != Set && op != Min && op != Max;
}

class TouchFinder {
public:
  TouchFinder(const Schema& schema, llvm::function_ref<void(Touch)> visit) : schema_(schema), visit_(visit) {}

  void follow(const Path& path) const {
    if (path.origin == Path::Origin::Unknown)
      read(Part::Unmodelled);
    if (path.origin == Path::Origin::Saved)
      read(Part::SavedName, Other, path.index);
    read(Part::Liveness, Start, path.start.index);
    read(Part::Liveness, Subject, path.table.index);
    Touch::Row row = Start;
    for (const FieldId link : path.links) {
      read(Part::Liveness, row, schema_.fields[link].table.index);
      read(Part::Field, std::exchange(row, Other), link.index);
    }
  }

  void find(const Node& node, TableId scope) const {
    using namespace node;
    std::visit(
        Overloaded{
            [&](const ReadField& n) { read(Part::Field, Subject, n.field.index); },
            [&](const ReadModifier& n) { read(Part::ModifierKey, Subject, n.key.index); },
            [&](const ReadSaved& n) { read(Part::SavedName, Other, n.name.index); },
            [&](const HasModifier& n) {
              read(Part::Modifier, Subject, n.modifier.index);
              read(Part::Liveness, Subject, scope.index);
            },
            [&](const HasMember& n) {
              read(Part::Membership, Subject, n.list.index);
              if (const FieldId link = schema_.collections[n.list].link)
                read(Part::Field, Other, link.index);
              read(Part::Liveness, Subject, scope.index);
            },
            [&](const IsAi&) {
              read(Part::Controller, Subject);
              read(Part::Liveness, Subject, scope.index);
            },
            [&](const Step& n) { compute(n.op); },
            [&](const Scan& n) {
              walk(n.collection);
              if (n.mode == Scan::Mode::Random)
                change(Part::Draws);
            },
            [&](OneOf<Draw, Chance, RandomList>) { change(Part::Draws); },
            [&](const ChangeField& n) {
              const bool adds = n.op == Step::Op::Add || n.op == Step::Op::Subtract;
              visit_({adds ? Touch::Use::Add : Touch::Use::Change, Part::Field, Subject, n.field.index});
              compute(n.op);
            },
            [&](const ChangeList& n) { change(Part::Members, Subject, n.list.index); },
            [&](const Save& n) { change(Part::SavedName, Other, n.name.index); },
            [&](const Let& n) {
              for (const Binding& binding : n.names)
                change(Part::SavedName, Other, binding.name.index);
            },
            [&](const Create& n) {
              change(Part::Growth, Other, n.table.index);
              for (const Assignment& assignment : n.fields)
                change(Part::Field, New, assignment.field.index);
              if (n.saveAs)
                change(Part::SavedName, Other, n.saveAs.index);
            },
            [&](const Destroy&) { change(Part::Liveness, Subject, scope.index); },
            [&](const AddModifier& n) {
              change(Part::Modifier, Subject, n.modifier.index);
              if (n.multiplier)
                change(Part::Errors);
            },
            [&](const RemoveModifier& n) { change(Part::Modifier, Subject, n.modifier.index); },
            [&](const Fire& n) { change(Part::Fired, Subject, n.rule.index); },
            [&](const MovePopulation&) { change(Part::People, Subject, scope.index); },
            [&](OneOf<NamesRows, Flag>) { readAndChange(Part::Unmodelled); },
            [&](const Unknown&) { readAndChange(Part::Unknown); },
            [](OneOf<Number, Choice, Empty, Day, node::Row, CallFormula, InlineFormula, Always, Compare,
                     Exists, Logic, Branch, InScope, Call, CallCommand, While, Log>) {},
        },
        node.what);
  }

private:
  using Part = Touch::Part;
  using enum Touch::Row;

  void read(Part part, Touch::Row row = Other, uint32_t index = FieldId::kNone) const {
    visit_({Touch::Use::Read, part, row, index});
  }
  void change(Part part, Touch::Row row = Other, uint32_t index = FieldId::kNone) const {
    visit_({Touch::Use::Change, part, row, index});
  }
  void readAndChange(Part part) const {
    read(part);
    change(part);
  }

  void compute(node::Step::Op op) const {
    if (canOverflow(op))
      change(Part::Errors);
  }

  void walk(CollectionId id) const {
    const Collection& collection = schema_.collections[id];
    const bool hasOwner = collection.kind != Collection::Kind::Table;
    read(Part::Members, hasOwner ? Subject : Other, id.index);
    read(Part::Liveness, Other, collection.members.index);
    read(Part::Growth, Other, collection.members.index);
    if (hasOwner)
      read(Part::Liveness, Subject, collection.owner.index);
    if (collection.kind == Collection::Kind::Linked)
      read(Part::Field, Other, collection.link.index);
  }

  const Schema& schema_;
  llvm::function_ref<void(Touch)> visit_;
};

} // namespace

void forEachTouch(const Schema& schema, const Node& node, TableId scope,
                  llvm::function_ref<void(Touch)> visit) {
  const TouchFinder finder(schema, visit);
  if (const Path* path = pathOf(node))
    finder.follow(*path);
  finder.find(node, scope);
}

bool entersScope(const Node& node, const Node& child) {
  const auto* scan = node.as<node::Scan>();
  const auto* block = node.as<node::InScope>();
  return scan ? scan->runsOnMembers(child) : block && !llvm::is_contained(block->path->keys, &child);
}

TableId scopeInside(const Schema& schema, const Node& node, const Node& child, TableId scope) {
  if (!entersScope(node, child))
    return scope;
  const auto* scan = node.as<node::Scan>();
  return scan ? schema.collections[scan->collection].members : pathOf(node)->table;
}

} // namespace bsm
