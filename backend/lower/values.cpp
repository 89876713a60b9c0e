#include "backend/lower/lowering.h"
#include "backend/lower/overflow_test.h"
#include "support/overloaded.h"

namespace bsm {

Register Lowering::row(const Path& path) {
  Register current = kRoot;
  switch (path.origin) {
  case Path::Origin::This: current = scope_.self; break;
  case Path::Origin::Prev: {
    const Scope* scope = &scope_;
    for (uint32_t further = 0; further < path.index; ++further)
      scope = scope->outer;
    current = scope->prev;
    break;
  }
  case Path::Origin::World: current = code_.constant(Type::link(kWorld), 0); break;
  case Path::Origin::Row: current = code_.constant(Type::link(path.start), path.index); break;
  case Path::Origin::Saved: current = saved(SavedNameId(path.index), Type::link(path.start), nullptr); break;
  case Path::Origin::Root: break;
  case Path::Origin::Unknown: llvm_unreachable("a complete program knows every path");
  }
  for (const auto [position, field] : llvm::enumerate(path.links))
    current =
        path.keyOf(position) ? cell(field, current, path.keyOf(position), nullptr) : link(field, current);
  return current;
}

Register Lowering::keyValue(const Node& key, Type type, Label* ifEmpty) {
  // A key inside an argument has no text of its own to be explained by.
  return program_.rule(rule_).hasParameters ? untracedValue(key, type, ifEmpty) : value(key, type, ifEmpty);
}

Register Lowering::cell(FieldId field, Register row, Value key, Label* ifEmpty) {
  if (!key)
    return code_.load(field, row);
  const Type type = *schema_.fields[field].key;
  Label noKey;
  const Register at = keyValue(*key, type, ifEmpty || type.isLink() ? ifEmpty : &noKey);
  if (!noKey.isUsed())
    return code_.load(field, row, at);
  const Register result = code_.temporary(schema_.fields[field].type);
  code_.emit({Opcode::LoadKeyed, result, row, at, field.index});
  Label done;
  code_.jump(done);
  code_.bind(noKey);
  code_.copy(result, empty(code_.typeOf(result)));
  code_.bind(done);
  return result;
}

void Lowering::withKey(FieldId field, const Node& key, Label& ifEmpty,
                       llvm::function_ref<void(Register)> body) {
  const Type type = *schema_.fields[field].key;
  body(keyValue(key, type, type.isLink() ? nullptr : &ifEmpty));
}

Register Lowering::link(FieldId field, Register from) {
  return hoisted_ && hoisted_->child == from && hoisted_->link == field ? hoisted_->parent
                                                                        : code_.load(field, from);
}

Register Lowering::saved(SavedNameId name, Type type, Label* ifEmpty) {
  if (const Local* local = findLocal(name)) {
    if (code_.typeOf(local->value) == type)
      return local->value;
    if (ifEmpty)
      code_.jump(*ifEmpty);
    return empty(type);
  }
  const Register value = code_.temporary(type);
  Label goOn;
  code_.jump({.op = Opcode::LoadSaved, .a = value, .x = builder_.savedName(name)}, ifEmpty ? *ifEmpty : goOn);
  code_.bind(goOn);
  return value;
}

Register Lowering::value(const Node& node, Type type, Label* ifEmpty) {
  charge(builder_.charges.before(node));
  if (node.as<node::CallFormula>()) {
    const Register result = code_.temporary({});
    if (hoist({&node, 1}, result, [&](Body) { code_.copy(result, untracedValue(node, type, ifEmpty)); }) > 0)
      return result;
  }
  if (!traced_ || node.as<node::Number>() || node.as<node::Choice>())
    return untracedValue(node, type, ifEmpty);
  Label isEmpty;
  Label done;
  const Register result = code_.temporary(type);
  code_.copy(result, untracedValue(node, type, &isEmpty));
  trace(TracePoint::Kind::Value, node, result);
  code_.jump(done);
  code_.bind(isEmpty);
  code_.copy(result, empty(type));
  trace(TracePoint::Kind::Empty, node, result);
  if (ifEmpty)
    code_.jump(*ifEmpty);
  code_.bind(done);
  return result;
}

Register Lowering::untracedValue(const Node& node, Type type, Label* ifEmpty) {
  // Without `ifEmpty` no row is tested, since one that is not live reads as 0.
  const auto reach = [&](const Path* path) {
    const Register target = row(*path);
    if (ifEmpty)
      code_.jumpIfEmpty(target, *ifEmpty);
    return target;
  };
  const auto produce = [&](Instruction instruction) {
    instruction.a = code_.temporary({});
    code_.emit(instruction);
    return instruction.a;
  };
  return std::visit(
      Overloaded{
          [&](const node::Number& n) { return code_.number(n.value); },
          [&](const node::Choice& n) { return code_.constant(type, n.value); },
          [&](const node::Day&) { return produce({Opcode::Day}); },
          [&](const node::Row& n) { return reach(n.path); },
          [&](const node::ReadField& n) { return cell(n.field, reach(n.path), n.key, ifEmpty); },
          [&](const node::ReadModifier& n) { return modifierSum(reach(n.path), n.key); },
          [&](const node::ReadSaved& n) { return saved(n.name, n.type, ifEmpty); },
          [&](const node::CallFormula& n) { return callFormula(n, ifEmpty); },
          [&](const node::InlineFormula& n) { return formula(n.body); },
          [&](const node::Draw& n) {
            const Register low = number(n.low);
            const Register high = number(n.high);
            return produce({.op = Opcode::Draw, .b = low, .c = high, .x = !isWhole(node)});
          },
          [&](const node::Empty&) {
            if (ifEmpty)
              code_.jump(*ifEmpty);
            return empty(type);
          },
          Never<Register, node::AnyTest, node::Step, node::AnyFlow, node::AnyEffect, node::AnyIncomplete>(),
      },
      node.what);
}

Register Lowering::number(Value node, Fixed otherwise) {
  return node ? value(*node, {}) : code_.number(otherwise);
}

Register Lowering::whole(Value node, Fixed otherwise) {
  const Register exact = number(node, otherwise);
  return !node || isWhole(*node) ? exact : code_.compute(Opcode::Truncate, code_.temporary({}), exact);
}

Register Lowering::valueFor(FieldId field, const Node& node, Label* ifEmpty) {
  const Type type = schema_.fields[field].type;
  const Register exact = value(node, registerType(type), ifEmpty);
  const bool cut = type.kind == Type::Kind::Int && !isWhole(node);
  return cut ? code_.compute(Opcode::Truncate, code_.temporary({}), exact) : exact;
}

bool Lowering::isWhole(const Node& node) const {
  const auto* literal = node.as<node::Number>();
  const auto* read = node.as<node::ReadField>();
  const auto* draw = node.as<node::Draw>();
  return optimise_ && ((literal && literal->value.isWhole()) ||
                       (read && schema_.fields[read->field].type.kind == Type::Kind::Int) ||
                       (draw && isWhole(*draw->low) && isWhole(*draw->high)));
}

Register Lowering::modifierSum(Register row, ModifierKeyId key) {
  const BundleBuilder::KeySum* sum = builder_.keySum(code_.typeOf(row).table(), key);
  if (!sum)
    return code_.number({});
  if (traced_)
    trace(TracePoint::Kind::Value,
          builder_.tracePoint(code_.statement, {.role = TracePoint::Role::Modifiers, .sum = sum->field}),
          row);
  if (sum->canOverflow) {
    // The error is raised here, so that it names the statement that reads.
    const Register excess = code_.temporary({});
    code_.emit({Opcode::Call, excess, row, row, overflowTestOf(builder_, *sum, code_.statement).index});
    code_.emit({Opcode::Add, excess, excess, excess});
  }
  return code_.load(sum->field, row);
}

Register Lowering::callFormula(const node::CallFormula& called, Label* ifEmpty) {
  const Register target = row(*called.path);
  const auto compute = [&] {
    const bool moves = !called.path->isJust(Path::Origin::This);
    const llvm::SaveAndRestore inside(scope_, moves ? Scope{target, scope_.self} : scope_);
    return inlines(called.rule) ? formula(program_.rule(called.rule).body) : call(called.rule, {});
  };
  if (ifEmpty)
    code_.jumpIfEmpty(target, *ifEmpty);
  if (ifEmpty || code_.isKnownLive(target))
    return compute();
  Label done;
  const Register result = code_.temporary({});
  code_.copy(result, code_.number({}));
  code_.jumpIfEmpty(target, done);
  code_.copy(result, compute());
  code_.bind(done);
  return result;
}

} // namespace bsm
