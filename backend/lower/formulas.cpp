#include "backend/lower/lowering.h"
#include "support/overloaded.h"

namespace bsm {
namespace {

template <typename Result>
using NotInFormula = Never<Result, node::AnyValue, node::AnyTest, node::Call, node::CallCommand,
                           node::AnyEffect, node::AnyIncomplete>;

/// Whether the statements only add to the running number and subtract from it.
bool onlyAdds(Body body) {
  using namespace node;
  const Overloaded adds{
      [](const Step& n) { return n.op == Step::Op::Add || n.op == Step::Op::Subtract; },
      [](const Let&) { return true; },
      [](const Branch& n) {
        return llvm::all_of(n.arms, [](const Branch::Arm& arm) { return onlyAdds(arm.body); });
      },
      [](const InScope& n) { return onlyAdds(n.body); },
      [](const Scan& n) { return onlyAdds(n.parts->body); },
      NotInFormula<bool>(),
  };
  return llvm::all_of(body, [&](const Node& node) { return std::visit(adds, node.what); });
}

} // namespace

Opcode opcodeOf(node::Step::Op op) {
  using enum node::Step::Op;
  switch (op) {
  case Set: return Opcode::Copy;
  case Add: return Opcode::Add;
  case Subtract: return Opcode::Subtract;
  case Multiply: return Opcode::Multiply;
  case Divide: return Opcode::Divide;
  case Modulo: return Opcode::Modulo;
  case Min: return Opcode::Larger;
  case Max: return Opcode::Smaller;
  case Round: return Opcode::Round;
  case Floor: return Opcode::Floor;
  case Ceiling: return Opcode::Ceiling;
  case Abs: return Opcode::Abs;
#define BSM_FUNCTION(name, word, operands)                                                                   \
  case name: return Opcode::name;
#include "support/functions.def"
#undef BSM_FUNCTION
  }
  llvm_unreachable("not a formula's step");
}

Register Lowering::formula(Body body) {
  Running running{code_.temporary({}), code_.number({})};
  const size_t hoisted = hoist(body, running.own, [&](Body leading) {
    steps(leading, running);
    settle(running);
  });
  steps({body.begin() + hoisted, body.size() - hoisted}, running);
  return running.now;
}

void Lowering::settle(Running& running) { code_.copy(running.own, std::exchange(running.now, running.own)); }

void Lowering::steps(Body body, Running& running) {
  const Block block(*this);
  for (const Node& node : body) {
    const Statement statement(*this, node);
    trace(TracePoint::Kind::Begin, node, running.now);
    step(node, running);
    trace(TracePoint::Kind::Value, node, running.now);
  }
}

void Lowering::apply(const node::Step& step, Running& running) {
  const Register operand = step.operand ? value(*step.operand, {}) : 0;
  running.now = step.op == node::Step::Op::Set
                    ? operand
                    : code_.compute(opcodeOf(step.op), running.own, running.now, operand);
  if (!code_.outlivesTemporaries(running.now))
    settle(running);
}

void Lowering::step(const Node& node, Running& running) {
  // Wherever paths part or meet, the number is in its own register.
  if (!node.as<node::Step>())
    settle(running);
  const auto run = [&](Body body) {
    steps(body, running);
    settle(running);
  };
  std::visit(Overloaded{
                 [&](const node::Step& n) { apply(n, running); },
                 [&](const node::Let& n) { let(n); },
                 [&](const node::Branch& n) { choose(n, run, nullptr); },
                 [&](const node::InScope& n) {
                   Label done;
                   inScope(*n.path, done, [&] { run(n.body); });
                   code_.bind(done);
                 },
                 [&](const node::Scan& n) {
                   const Body body = n.parts->body;
                   every(n, Role::Formula, onlyAdds(body) ? std::optional(running.own) : std::nullopt,
                         [&] { run(body); });
                 },
                 NotInFormula<void>(),
             },
             node.what);
}

} // namespace bsm
