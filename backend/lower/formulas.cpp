#include "backend/lower/lowering.h"

namespace bsm {
namespace {

/// Whether the statements only add to the running number and subtract from it.
bool onlyAdds(Body body) {
  return llvm::all_of(body, [](const Node& node) {
    if (const auto* step = node.as<node::Step>())
      return step->op == node::Step::Op::Add || step->op == node::Step::Op::Subtract;
    if (const auto* branch = node.as<node::Branch>())
      return llvm::all_of(branch->arms, [](const node::Branch::Arm& arm) { return onlyAdds(arm.body); });
    const auto* block = node.as<node::InScope>();
    return onlyAdds(block ? block->body : node.as<node::Scan>()->parts->body);
  });
}

} // namespace

Opcode opcodeOf(node::Step::Op op) {
  using enum Opcode;
  constexpr std::array kOpcodeOf{Copy,   Add,     Subtract, Multiply, Divide,  Modulo,
                                 Larger, Smaller, Round,    Floor,    Ceiling, Abs};
  return kOpcodeOf[static_cast<size_t>(op)];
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
  for (const Node& node : body) {
    const Statement statement(*this, node);
    trace(TracePoint::Kind::Begin, node, running.now);
    if (const auto* simple = node.as<node::Step>())
      step(*simple, running);
    else
      flow(node, running);
    trace(TracePoint::Kind::Value, node, running.now);
  }
}

void Lowering::step(const node::Step& step, Running& running) {
  const Register operand = step.operand ? value(*step.operand, {}) : 0;
  running.now = step.op == node::Step::Op::Set
                    ? operand
                    : code_.compute(opcodeOf(step.op), running.own, running.now, operand);
  if (!code_.outlivesTemporaries(running.now))
    settle(running);
}

void Lowering::flow(const Node& node, Running& running) {
  // Wherever paths part or meet, the number is in its own register.
  settle(running);
  const auto run = [&](Body body) {
    steps(body, running);
    settle(running);
  };
  if (const auto* branch = node.as<node::Branch>()) {
    choose(*branch, run, nullptr);
  } else if (const auto* block = node.as<node::InScope>()) {
    Label done;
    inScope(*block->path, done, [&] { run(block->body); });
    code_.bind(done);
  } else {
    const node::Scan& scan = *node.as<node::Scan>();
    const Body body = scan.parts->body;
    every(scan, Role::Formula, onlyAdds(body) ? std::optional(running.own) : std::nullopt,
          [&] { run(body); });
  }
}

} // namespace bsm
