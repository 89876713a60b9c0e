// Whole functions, and the control flow that the three roles share.

#include "backend/lower/lowering.h"

#include "backend/trace_points.h"

namespace bsm {
namespace {

/// A parameter that a function does not use is a Number.
Type parameter(TableId table) { return table ? Type::link(table) : Type{}; }

std::array<Type, kParameterCount> parametersOf(BundleBuilder& builder, BundleBuilder::Callee callee) {
  const Rule& rule = builder.program.rule(callee.rule);
  if (callee.onRoot)
    return {parameter(rule.scope), Type{}, parameter(rule.prev)};
  // A query may call it from another root than it was checked for.
  return {parameter(builder.usesRoot(callee.rule) ? rule.root : TableId()), parameter(rule.scope),
          parameter(rule.prev)};
}

} // namespace

Lowering::Lowering(BundleBuilder& builder, BundleBuilder::Callee callee, std::string_view part)
    : builder_(builder), program_(builder.program), schema_(builder.bundle.schema), rule_(callee.rule),
      system_(builder.summedBy(rule_).empty() ? callee.system : rule_), traced_(callee.traced),
      optimise_(builder.options.optimise && !traced_),
      code_(builder, std::string(program_.rule(rule_).name).append(part).append(traced_ ? " (traced)" : ""),
            parametersOf(builder, callee), optimise_),
      scope_{callee.onRoot ? kRoot : kThis, kPrev} {
  code_.statement = program_.rule(rule_).range;
  builder.charges.plan(rule_);
}

void Lowering::finish(FunctionId id, Register result) {
  code_.emit({Opcode::Return, result});
  const Type type = code_.typeOf(result);
  std::move(code_).finish(id, type);
}

void Lowering::namedRule(FunctionId id) && {
  const Rule& rule = program_.rule(rule_);
  if (rule.kind == RuleKind::Condition)
    std::move(*this).conditionFunction(id, rule.body);
  else if (rule.kind == RuleKind::Formula)
    finish(id, formula(rule.body));
  else
    std::move(*this).effectFunction(id, rule.body);
}

void Lowering::conditionFunction(FunctionId id, Body body) && {
  Label isFalse;
  test(body, false, isFalse);
  code_.emit({Opcode::Return, code_.constant(kMarker, 1)});
  code_.bind(isFalse);
  finish(id, code_.constant(kMarker, 0));
}

void Lowering::effectFunction(FunctionId id, Body body) && {
  effects(body);
  finish(id, code_.number({}));
}

void Lowering::trace(TracePoint::Kind kind, const Node& node, Register value) {
  if (traced_)
    trace(kind, addTracePoint(builder_, program_.rule(rule_), node), value);
}

void Lowering::trace(TracePoint::Kind kind, PointId point, Register value) {
  code_.emit({Opcode::Trace, value, scope_.self, 0, TracePoint::pack(point, kind)});
}

void Lowering::charge(uint64_t steps) {
  if (steps > 0)
    code_.emit({.op = Opcode::Charge, .x = static_cast<uint32_t>(std::min<uint64_t>(steps, INT32_MAX))});
}

bool Lowering::inlines(RuleId rule) {
  return optimise_ && !maySaveOverLocal(rule) && builder_.takeInline(rule);
}

Register Lowering::call(FunctionId function, Type result) {
  const Register value = code_.temporary(result);
  code_.emit({Opcode::Call, value, scope_.self, scope_.prev, function.index});
  return value;
}

Register Lowering::call(RuleId rule, Type result) {
  const RuleId system = program_.rule(rule).kind == RuleKind::Effect ? system_ : RuleId();
  passLocals(rule);
  return call(builder_.functionOf({rule, scope_.self == kRoot, traced_, system}), result);
}

void Lowering::loop(Instruction start, llvm::function_ref<void(Label&)> body) {
  Label next;
  code_.jump(start, next);
  const uint32_t first = code_.position();
  {
    const llvm::SaveAndRestore<Register> deeper(scanDepth_, scanDepth_ + 1);
    const Inside inside(*this, start.a);
    code_.noteLive(start.a);
    body(next);
  }
  code_.bind(next);
  code_.emit({.op = Opcode::Next, .a = start.a, .c = scanDepth_, .y = first});
}

void Lowering::scan(CollectionId collection, std::optional<Register> sum,
                    llvm::function_ref<void(Label&)> body) {
  const Register member = code_.temporary(Type::link(schema_.collections[collection].members));
  loop({sum ? Opcode::Fold : Opcode::Scan, member, scope_.self, sum.value_or(0), collection.index}, body);
}

void Lowering::choose(const node::Branch& branch, llvm::function_ref<void(Body)> body,
                      llvm::function_ref<void()> otherwise) {
  Label done;
  bool exhaustive = false;
  for (const node::Branch::Arm& arm : branch.arms) {
    Label next;
    test(arm.limit, false, next);
    body(arm.body);
    if (otherwise || &arm != &branch.arms.back())
      code_.jump(done);
    code_.bind(next);
    exhaustive = arm.limit.empty();
  }
  if (otherwise && !exhaustive)
    otherwise();
  code_.bind(done);
}

void Lowering::inScope(const Path& path, Label& ifEmpty, llvm::function_ref<void()> body) {
  const Register target = row(path);
  code_.jumpIfEmpty(target, ifEmpty);
  const Inside inside(*this, target);
  body();
}

void Lowering::every(const node::Scan& every, Role role, std::optional<Register> sum,
                     llvm::function_ref<void()> body) {
  const node::Scan::Parts& parts = *every.parts;
  Label done;
  Register left = 0;
  if (parts.max) {
    left = code_.temporary({});
    code_.copy(left, whole(parts.max));
    code_.jumpIf(Comparison::LessEqual, left, code_.number({}), done);
  }
  if (role == Role::Effect)
    forgetChanges(rule_);
  scan(every.collection, parts.max ? std::nullopt : sum, [&](Label& next) {
    test(parts.limit, false, next);
    body();
    if (parts.max) {
      code_.emit({Opcode::Subtract, left, left, code_.number(Fixed::whole(1))});
      code_.jumpIf(Comparison::LessEqual, left, code_.number({}), done);
    }
  });
  code_.bind(done);
}

size_t Lowering::hoist(Body nodes, Register result, llvm::function_ref<void(Body)> body) {
  const bool runsOnOneRow = code_.typeOf(scope_.self) == Type::link(kWorld) && scanDepth_ == 0;
  if (!optimise_ || runsOnOneRow || (hoisted_ && hoisted_->child == scope_.self))
    return 0;
  ParentRow hoistable(program_, scope_.self == kRoot);
  const size_t count = hoistable.extend(nodes);
  if (!hoistable.isWorthHoisting())
    return 0;
  const Register parent =
      hoistable.link ? link(hoistable.link, scope_.self) : code_.constant(Type::link(kWorld), 0);
  Label end;
  code_.jump({Opcode::Hoist, result, parent}, end);
  {
    const llvm::SaveAndRestore<std::optional<Hoisted>> inside(hoisted_,
                                                              Hoisted{scope_.self, hoistable.link, parent});
    const llvm::SaveAndRestore closed(code_.firstVisibleFact, code_.clock());
    body({nodes.begin(), count});
  }
  code_.bind(end);
  return count;
}

void Lowering::pickAndRun(size_t count, bool orFirst, llvm::function_ref<void(size_t)> bodies) {
  Label done;
  const Register picked = code_.temporary({});
  code_.jump({.op = Opcode::Pick, .a = picked, .x = orFirst}, done);
  for (size_t position = 0; position < count; ++position) {
    const FunctionBuilder::Temporaries temporaries(code_);
    Label next;
    code_.jumpIf(Comparison::NotEqual, picked, code_.number(Fixed::whole(position)), next);
    bodies(position);
    code_.jump(done);
    code_.bind(next);
  }
  code_.bind(done);
}

} // namespace bsm
