#include "frontend/rules/node.h"

#include "frontend/rules/node_groups.h"
#include "support/overloaded.h"

namespace bsm {
namespace {

struct ChildVisitor {
  llvm::function_ref<void(const Node&)> visit;

  void each(Value value) const {
    if (value)
      visit(*value);
  }
  void each(Body body) const {
    for (const Node& statement : body)
      visit(statement);
  }
  void each(const node::Branch::Arm& arm) const { all(arm.limit, arm.body); }
  void each(const node::RandomList::Outcome& outcome) const { all(outcome.weight, outcome.body); }
  void each(const node::Assignment& assignment) const { all(assignment.value, assignment.key); }
  void each(const node::Binding& binding) const { each(binding.value); }
  template <typename T>
  void each(std::span<const T> items) const {
    for (const T& item : items)
      each(item);
  }
  void all(const auto&... parts) const { (each(parts), ...); }
};

} // namespace

bool node::Step::takesOperand(Op op) {
#define BSM_FUNCTION(name, word, operands)                                                                   \
  if (op == Op::name)                                                                                        \
    return (operands) > 1;
#include "support/functions.def"
#undef BSM_FUNCTION
  return op < Op::Round;
}

void forEachChild(const Node& node, llvm::function_ref<void(const Node&)> visit) {
  using namespace node;
  const ChildVisitor v{visit};
  if (const Path* path = pathOf(node))
    v.all(path->keys);
  std::visit(Overloaded{
                 [&](const ReadField& n) { v.all(n.key); },
                 [&](const InlineFormula& n) { v.all(n.body); },
                 [&](const Draw& n) { v.all(n.low, n.high); },
                 [&](const Compare& n) { v.all(n.left, n.right); },
                 [&](const Exists& n) { v.all(n.value); },
                 [&](const Logic& n) { v.all(n.body); },
                 [&](const HasMember& n) { v.all(n.member); },
                 [&](const Step& n) { v.all(n.operand); },
                 [&](const Let& n) { v.all(n.names); },
                 [&](const CallCommand& n) { v.all(n.parameters->names); },
                 [&](const Branch& n) { v.all(n.arms); },
                 [&](const InScope& n) { v.all(n.body); },
                 [&](const Scan& n) {
                   v.all(n.parts->max, n.parts->limit, n.parts->rank, n.parts->body, n.parts->quota);
                 },
                 [&](const Unknown& n) { v.all(n.inside); },
                 [&](const ChangeField& n) { v.all(n.value, n.key); },
                 [&](const ChangeList& n) { v.all(n.member); },
                 [&](const Chance& n) { v.all(n.percent, n.body); },
                 [&](const RandomList& n) { v.all(n.outcomes); },
                 [&](const While& n) { v.all(n.parts->count, n.parts->max, n.parts->limit, n.parts->body); },
                 [&](const Save& n) { v.all(n.value); },
                 [&](const Create& n) { v.all(n.fields); },
                 [&](const AddModifier& n) { v.all(n.days, n.multiplier); },
                 [&](const Log& n) {
                   for (const Log::Piece& piece : n.pieces)
                     v.all(piece.value);
                 },
                 [&](const Fire& n) { v.all(n.days); },
                 [&](const MovePopulation& n) { v.all(n.parts->to, n.parts->amount, n.parts->traits); },
                 [](OneOf<Number, Choice, Empty, Day, Row, ReadModifier, ReadSaved, CallFormula, Always,
                          HasModifier, IsAi, NamesRows, Flag, Call, Destroy, RemoveModifier>) {},
             },
             node.what);
}

void forEachNode(const Node& node, llvm::function_ref<void(const Node&)> visit) {
  visit(node);
  forEachChild(node, [&](const Node& child) { forEachNode(child, visit); });
}

const Path* pathOf(const Node& node) {
  return std::visit(
      [](const auto& what) -> const Path* {
        if constexpr (requires { what.path; })
          return what.path;
        return nullptr;
      },
      node.what);
}

RuleId calleeOf(const Node& node) {
  return std::visit(
      []<typename Kind>(const Kind& what) -> RuleId {
        if constexpr (requires { what.rule; } && !std::same_as<Kind, node::Fire>)
          return what.rule;
        return {};
      },
      node.what);
}

} // namespace bsm
