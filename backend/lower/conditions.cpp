#include "backend/lower/lowering.h"
#include "support/overloaded.h"

namespace bsm {
namespace {

Comparison opposite(Comparison comparison) {
  using enum Comparison;
  switch (comparison) {
  case Equal: return NotEqual;
  case NotEqual: return Equal;
  case Less: return GreaterEqual;
  case LessEqual: return Greater;
  case Greater: return LessEqual;
  case GreaterEqual: return Less;
  }
  llvm_unreachable("not a comparison");
}

/// Whether a field on the left fails the comparison when it is 0, as it reads on a row that is not live.
bool failsOnZero(const node::Compare& compare) {
  const auto* number = compare.right->as<node::Number>();
  const auto* choice = compare.right->as<node::Choice>();
  if ((!number && !choice) ||
      (!compare.left->as<node::ReadField>() && !compare.left->as<node::ReadModifier>()))
    return false;
  return !holds(compare.comparison, 0, number ? number->value.raw : choice->value);
}

} // namespace

void Lowering::test(Body all, bool when, Label& target) { testUntil(all, false, when, target); }

void Lowering::testUntil(Body nodes, bool decisive, bool when, Label& target) {
  if (nodes.empty() && decisive != when)
    return code_.jump(target);
  Label decided;
  const auto testEach = [&](Body some) {
    for (const Node& node : some) {
      // The last one is the answer, whichever way it comes out.
      const bool answers = decisive == when || &node + 1 == nodes.end();
      test(node, answers ? when : decisive, answers ? target : decided);
    }
  };
  const Block block(*this);
  for (const Node* next = nodes.begin(); next != nodes.end();) {
    if (next->as<node::Let>()) {
      letAmongTests(*next);
      // With no test to follow, none has been decisive.
      if (++next == nodes.end() && decisive != when)
        code_.jump(target);
      continue;
    }
    const FunctionBuilder::Temporaries temporaries(code_);
    const size_t hoisted =
        hoist({next, static_cast<size_t>(nodes.end() - next)}, code_.temporary({}), testEach);
    if (hoisted == 0)
      testEach({next, 1});
    next += std::max<size_t>(hoisted, 1);
  }
  code_.bind(decided);
}

void Lowering::letAmongTests(const Node& node) {
  const Statement statement(*this, node);
  trace(TracePoint::Kind::Begin, node, scope_.self);
  let(*node.as<node::Let>());
  trace(TracePoint::Kind::Passed, node, scope_.self);
}

void Lowering::test(const Node& node, bool when, Label& target) {
  const Statement statement(*this, node);
  if (!traced_)
    return untracedTest(node, when, target);
  Label failed;
  Label goOn;
  trace(TracePoint::Kind::Begin, node, scope_.self);
  untracedTest(node, false, failed);
  trace(TracePoint::Kind::Passed, node, scope_.self);
  code_.jump(when ? target : goOn);
  code_.bind(failed);
  trace(TracePoint::Kind::Failed, node, scope_.self);
  code_.jump(when ? goOn : target);
  code_.bind(goOn);
}

void Lowering::falseIf(bool when, Label& target, llvm::function_ref<void(Label&)> body) {
  Label goOn;
  body(when ? goOn : target);
  code_.bind(goOn);
}

void Lowering::jumpOn(Comparison comparison, Register left, Register right, bool when, Label& target) {
  code_.jumpIf(when ? comparison : opposite(comparison), left, right, target);
}

void Lowering::untracedTest(const Node& node, bool when, Label& target) {
  const auto answer = [&](bool result) {
    if (result == when)
      code_.jump(target);
  };
  const auto isSet = [&](Register value, bool expected) {
    jumpOn(Comparison::NotEqual, value, code_.constant(code_.typeOf(value), 0), when == expected, target);
  };
  const auto exists = [&](const node::Exists& test) {
    const auto* row = test.value->as<node::Row>();
    const auto* name = test.value->as<node::ReadSaved>();
    falseIf(when != test.negated, target, [&](Label& isEmpty) {
      value(*test.value, row ? Type::link(row->path->table) : name ? name->type : Type{}, &isEmpty);
      answer(!test.negated);
    });
  };
  std::visit(
      Overloaded{
          [&](const node::Always& n) { answer(n.value); },
          [&](const node::Compare& n) { compare(n, when, target); },
          [&](const node::Exists& n) { exists(n); },
          [&](const node::Logic& n) { testUntil(n.body, n.any, when != n.negated, target); },
          [&](const node::IsAi& n) { isSet(code_.load(builder_.bundle.human, scope_.self), !n.expected); },
          [&](const node::HasModifier& n) {
            isSet(code_.load(builder_.bundle.modifiers[n.modifier.index].end, scope_.self), true);
          },
          [&](const node::Branch& n) {
            choose(n, [&](Body body) { test(body, when, target); }, [&] { answer(true); });
          },
          [&](const node::InScope& n) {
            falseIf(when, target,
                    [&](Label& no) { inScope(*n.path, no, [&] { test(n.body, when, target); }); });
          },
          [&](const node::Scan& n) {
            n.test == node::Scan::Test::One ? testAny(n, when, target) : testCount(n, when, target);
          },
          [&](const node::HasMember& n) {
            const Register member = value(*n.member, Type::link(schema_.collections[n.list].members));
            const Register has = code_.temporary(kMarker);
            code_.emit({Opcode::HasMember, has, scope_.self, member, n.list.index});
            isSet(has, true);
          },
          [&](const node::Call& n) { testCall(n.rule, when != n.negated, target); },
          [&](const node::CallCommand& n) { inCommand(n, [&] { testCall(n.rule, when, target); }); },
          Never<void, node::AnyValue, node::Step, node::Let, node::AnyEffect, node::AnyIncomplete>(),
      },
      node.what);
}

void Lowering::testCall(RuleId rule, bool when, Label& target) {
  if (inlines(rule))
    return test(program_.rule(rule).body, when, target);
  const Register holds = call(rule, kMarker);
  jumpOn(Comparison::NotEqual, holds, code_.constant(kMarker, 0), when, target);
}

void Lowering::compare(const node::Compare& compare, bool when, Label& target) {
  falseIf(when, target, [&](Label& isFalse) {
    if (compare.left->as<node::Empty>() || compare.right->as<node::Empty>())
      return code_.jump(isFalse);
    // Of two rows that are equal, one is live if the other is.
    const bool sameRow = optimise_ && compare.type.isLink() && compare.comparison == Comparison::Equal;
    const bool testsLeft = !sameRow && !(optimise_ && failsOnZero(compare));
    const Register left = value(*compare.left, compare.type, testsLeft ? &isFalse : nullptr);
    const Register right = value(*compare.right, compare.type, sameRow ? nullptr : &isFalse);
    if (sameRow && !code_.isKnownLive(left))
      code_.jumpIfEmpty(right, isFalse);
    jumpOn(compare.comparison, left, right, when, target);
  });
}

void Lowering::testAny(const node::Scan& any, bool when, Label& target) {
  Label found;
  scan(any.collection, code_.temporary({}),
       [&](Label&) { test(any.parts->body, true, when ? target : found); });
  if (!when)
    code_.jump(target);
  code_.bind(found);
}

void Lowering::testCount(const node::Scan& any, bool when, Label& target) {
  // `all` counts those that fail.
  const bool all = any.test == node::Scan::Test::All;
  const Register count = code_.temporary({});
  code_.copy(count, code_.number({}));
  scan(any.collection, count, [&](Label& next) {
    test(any.parts->body, all, next);
    code_.emit({Opcode::Add, count, count, code_.number(Fixed::whole(1))});
  });
  if (all)
    return jumpOn(Comparison::Equal, count, code_.number({}), when, target);
  if (any.test == node::Scan::Test::Percent) {
    const Register members = code_.temporary({});
    code_.emit({Opcode::Count, members, scope_.self, 0, any.collection.index});
    code_.emit({Opcode::Larger, members, members, code_.number(Fixed::whole(1))});
    code_.emit({Opcode::Divide, count, count, members});
  }
  falseIf(when, target, [&](Label& isFalse) {
    jumpOn(any.comparison, count, value(*any.parts->quota, {}, &isFalse), when, target);
  });
}

} // namespace bsm
