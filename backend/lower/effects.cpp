#include "backend/lower/lowering.h"
#include "support/overloaded.h"

namespace bsm {
namespace {

Opcode storeFor(Type type) {
  switch (type.kind) {
  case Type::Kind::Number:
  case Type::Kind::Int: return Opcode::StoreNumber;
  case Type::Kind::Bool: return Opcode::StoreByte;
  case Type::Kind::Enum: return Opcode::StoreWord;
  case Type::Kind::Link: return Opcode::StoreLink;
  }
  llvm_unreachable("not a type");
}

} // namespace

void Lowering::effects(Body body) {
  const Block block(*this);
  const uint64_t start = code_.clock();
  for (const Node& node : body) {
    code_.recycleFacts(start);
    const Statement statement(*this, node);
    std::visit(Overloaded{
        [&]<typename Kind>(const Kind& what)
          requires std::convertible_to<Kind, node::AnyEffect> || std::convertible_to<Kind, node::AnyFlow>
        { effect(what); },
        Never<void, node::AnyValue, node::AnyTest, node::Step, node::AnyIncomplete>(),
        },
        node.what);
  }
}

void Lowering::forgetChanges(RuleId rule) {
  builder_.mayDestroy(rule) ? code_.forgetAll() : code_.forgetFields();
}

void Lowering::effect(const node::Branch& branch) {
  choose(branch, [&](Body body) { effects(body); }, nullptr);
}

void Lowering::effect(const node::InScope& block) {
  Label done;
  inScope(*block.path, done, [&] { effects(block.body); });
  code_.bind(done);
}

void Lowering::effect(const node::Scan& scan) {
  if (scan.mode == node::Scan::Mode::Every)
    every(scan, Role::Effect, code_.temporary({}), [&] { effects(scan.parts->body); });
  else
    rankedScan(scan);
}

void Lowering::rankedScan(const node::Scan& ranked) {
  const node::Scan::Parts& parts = *ranked.parts;
  const Fixed one = Fixed::whole(1);
  Label done;
  const Register most = whole(parts.max, one);
  code_.jumpIf(Comparison::LessEqual, most, code_.number({}), done);
  scan(ranked.collection, code_.temporary({}), [&](Label& next) {
    test(parts.limit, false, next);
    code_.emit({Opcode::Offer, scope_.self, number(parts.rank, one)});
  });
  const TableId table = schema_.collections[ranked.collection].members;
  const Register member = code_.temporary(Type::link(table));
  if (ranked.mode == node::Scan::Mode::Ordered) {
    forgetChanges(rule_);
    loop({Opcode::ScanBest, member, most, 0, table.index}, [&](Label&) { effects(parts.body); });
  } else {
    code_.jump({Opcode::Pick, member}, done);
    code_.noteLive(member);
    const Inside inside(*this, member);
    effects(parts.body);
  }
  code_.bind(done);
}

void Lowering::run(RuleId effect) {
  if (inlines(effect))
    return effects(program_.rule(effect).body);
  call(effect, {});
  forgetChanges(effect);
}

void Lowering::effect(const node::Call& called) { run(called.rule); }

void Lowering::effect(const node::CallCommand& command) {
  inCommand(command, [&] { run(command.rule); });
}

void Lowering::assign(FieldId field, Register row, Register value, Value key) {
  if (!key)
    return code_.store(storeFor(schema_.fields[field].type), field, row, value);
  Label done;
  withKey(field, *key, done, [&](Register at) { code_.store(Opcode::StoreKeyed, field, row, value, at); });
  code_.bind(done);
}

void Lowering::addTo(const node::ChangeField& change, Register amount) {
  if (!change.key)
    return code_.store(Opcode::AddTo, change.field, scope_.self, amount);
  Label done;
  withKey(change.field, *change.key, done,
          [&](Register at) { code_.store(Opcode::AddToKeyed, change.field, scope_.self, amount, at); });
  code_.bind(done);
}

void Lowering::effect(const node::ChangeField& change) {
  using Op = node::Step::Op;
  if (change.op == Op::Set)
    return assign(change.field, scope_.self, valueFor(change.field, *change.value), change.key);
  // A sum cannot read its field, so an `int` takes each amount cut.
  if (builder_.summedBy(system_).contains(change.field)) {
    const Register amount = valueFor(change.field, *change.value);
    return addTo(change, change.op == Op::Add ? amount
                                              : code_.compute(Opcode::Subtract, code_.temporary({}),
                                                              code_.number({}), amount));
  }
  const Register operand = number(change.value);
  const bool cuts = schema_.fields[change.field].type.kind == Type::Kind::Int && !isWhole(*change.value);
  if (optimise_ && !cuts && change.op == Op::Add)
    return addTo(change, operand);
  const Register result = code_.temporary({});
  const auto compute = [&](Register old) {
    code_.emit({opcodeOf(change.op), result, old, operand});
    if (cuts)
      code_.emit({Opcode::Truncate, result, result});
  };
  if (!change.key) {
    compute(code_.load(change.field, scope_.self));
    return assign(change.field, scope_.self, result);
  }
  Label done;
  withKey(change.field, *change.key, done, [&](Register at) {
    compute(code_.load(change.field, scope_.self, at));
    code_.store(Opcode::StoreKeyed, change.field, scope_.self, result, at);
  });
  code_.bind(done);
}

void Lowering::effect(const node::ChangeList& change) {
  const Register member = value(*change.member, Type::link(schema_.collections[change.list].members));
  code_.emit(
      {change.add ? Opcode::AddMember : Opcode::RemoveMember, member, scope_.self, 0, change.list.index});
}

void Lowering::effect(const node::Chance& chance) {
  Label done;
  code_.jump({Opcode::Chance, number(chance.percent)}, done);
  effects(chance.body);
  code_.bind(done);
}

void Lowering::effect(const node::RandomList& list) {
  for (const auto& [position, outcome] : llvm::enumerate(list.outcomes)) {
    const FunctionBuilder::Temporaries temporaries(code_);
    code_.emit({Opcode::Offer, code_.number(Fixed::whole(position)), number(outcome.weight)});
  }
  pickAndRun(list.outcomes.size(), /*orFirst=*/false,
             [&](size_t position) { effects(list.outcomes[position].body); });
}

void Lowering::effect(const node::While& loop) {
  const node::While::Parts& parts = *loop.parts;
  std::optional<Register> bound;
  for (const Value given : {parts.count, parts.max}) {
    if (given) {
      const Register most = whole(given);
      bound = bound ? code_.compute(Opcode::Smaller, code_.temporary({}), *bound, most) : most;
    }
  }
  const Register rounds = code_.temporary({});
  code_.copy(rounds, code_.number({}));
  forgetChanges(rule_);

  // The test stands below the body, so that a round takes one jump.
  Label decide;
  Label done;
  code_.jump(decide);
  const uint32_t first = code_.position();
  effects(parts.body);
  code_.bind(decide);
  if (bound)
    code_.jumpIf(Comparison::LessEqual, *bound, rounds, done);
  test(parts.limit, false, done);
  code_.emit({.op = Opcode::Repeat, .a = rounds, .y = first});
  code_.bind(done);
  // In a batch, the lanes that go round again overwrite what the others loaded on their way out.
  code_.forgetFields();
}

void Lowering::effect(const node::Save& save) {
  code_.emit({.op = Opcode::Save,
              .a = value(*save.value, registerType(save.type)),
              .x = builder_.savedName(save.name)});
}

void Lowering::effect(const node::Create& create) {
  llvm::SmallVector<Register> values;
  for (const node::Assignment& assignment : create.fields)
    values.push_back(valueFor(assignment.field, *assignment.value));
  const Register created = code_.temporary(Type::link(create.table));
  code_.emit({.op = Opcode::Create, .a = created, .x = create.table.index});
  for (const auto& [assignment, value] : llvm::zip(create.fields, values))
    assign(assignment.field, created, value, assignment.key);
  if (create.saveAs)
    code_.emit({.op = Opcode::Save, .a = created, .x = builder_.savedName(create.saveAs)});
}

void Lowering::effect(const node::Destroy&) {
  if (const TableId table = code_.typeOf(scope_.self).table(); table != kWorld)
    code_.emit({.op = Opcode::Destroy, .a = scope_.self, .x = table.index});
  code_.forgetAll();
}

void Lowering::changeModifier(Opcode op, ModifierId modifier, Register days) {
  code_.emit({op, scope_.self, days, 0, modifier.index});
  code_.forgetFields();
}

void Lowering::effect(const node::AddModifier& add) {
  const Register days = add.days ? number(add.days) : 0;
  if (add.multiplier) {
    builder_.allowMultiplier(add.modifier);
    code_.emit({Opcode::Multiplier, number(add.multiplier)});
  }
  changeModifier(add.days ? Opcode::AddModifierFor : Opcode::AddModifier, add.modifier, days);
}

void Lowering::effect(const node::RemoveModifier& remove) {
  changeModifier(Opcode::RemoveModifier, remove.modifier, 0);
}

void Lowering::effect(const node::Fire& fire) {
  const Register days = number(fire.days);
  const Register row =
      program_.rule(fire.rule).scope == kWorld ? code_.constant(Type::link(kWorld), 0) : scope_.self;
  passLocals();
  code_.emit({Opcode::Fire, row, days, 0, builder_.entryOf.at(fire.rule).index});
  code_.forgetAll();
}

void Lowering::effect(const node::MovePopulation& move) {
  const node::MovePopulation::Parts& parts = *move.parts;
  const TableId table = code_.typeOf(scope_.self).table();
  const Population& population = *schema_.tables[table].population;
  Label sourceIsGone;
  Label traitIsEmpty;
  Label done;
  // Without `amount`, a destroyed source would give a size of 0, and so move nobody with no error.
  if (!parts.amount)
    code_.jumpIfEmpty(scope_.self, sourceIsGone);
  const Register place =
      parts.to ? valueFor(population.place, *parts.to) : code_.load(population.place, scope_.self);
  const Register people = parts.amount ? number(parts.amount) : code_.load(population.size, scope_.self);
  llvm::SmallVector<Register> traits;
  for (const auto& [field, given, key] : parts.traits)
    traits.push_back(valueFor(field, *given, given->as<node::Empty>() ? nullptr : &traitIsEmpty));
  for (const auto& [assignment, trait] : llvm::zip(parts.traits, traits))
    code_.emit({.op = Opcode::Trait, .a = trait, .x = assignment.field.index});
  code_.emit({Opcode::Move, scope_.self, place, people, table.index});

  if (traitIsEmpty.isUsed()) {
    code_.jump(done);
    code_.bind(traitIsEmpty);
    const Register count = code_.compute(Opcode::Truncate, code_.temporary({}), people);
    code_.jumpIf(Comparison::Equal, count, code_.number({}), done);
    code_.emit({.op = Opcode::RejectMove, .x = 1});
  }
  if (sourceIsGone.isUsed()) {
    code_.jump(done);
    code_.bind(sourceIsGone);
    code_.emit({Opcode::RejectMove});
  }
  code_.bind(done);
  // A system's moves wait.
  if (program_.rule(rule_).kind != RuleKind::System)
    code_.forgetAll();
}

} // namespace bsm
