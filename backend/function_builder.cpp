#include "backend/function_builder.h"

#include "runtime/bytecode/arithmetic.h"
#include "runtime/world/column.h"
#include "support/failure.h"

namespace bsm {
namespace {

/// Each call copies its function's constant registers, so any more are loaded where they are used.
constexpr size_t kMostConstantRegisters = 96;
/// Keeps each search of the facts short.
constexpr size_t kMostFacts = 48;

/// The opcode, and whether it takes the two sides the other way round.
std::pair<Opcode, bool> jumpFor(Comparison comparison) {
  switch (comparison) {
  case Comparison::Equal: return {Opcode::IfEqual, false};
  case Comparison::NotEqual: return {Opcode::IfNotEqual, false};
  case Comparison::Less: return {Opcode::IfLess, false};
  case Comparison::LessEqual: return {Opcode::IfLessEqual, false};
  case Comparison::Greater: return {Opcode::IfLess, true};
  case Comparison::GreaterEqual: return {Opcode::IfLessEqual, true};
  }
  llvm_unreachable("not a comparison");
}

} // namespace

bool holds(Comparison comparison, int64_t left, int64_t right) {
  const auto [op, swaps] = jumpFor(comparison);
  return swaps ? holds(op, right, left) : holds(op, left, right);
}

FunctionBuilder::FunctionBuilder(BundleBuilder& builder, std::string name,
                                 const std::array<Type, kParameterCount>& parameters, bool optimise)
    : builder_(builder), optimise_(optimise), function_{std::move(name)} {
  for (const Type type : parameters)
    function_.registers.push_back({type});
}

Register FunctionBuilder::allocate(Type type) {
  if (auto& unused = unused_[type]; !unused.empty())
    return unused.pop_back_val();
  if (function_.registers.size() + kMostConstantRegisters >= UINT16_MAX)
    throw Failure("`{}` has a statement with too many values", function_.name);
  function_.registers.push_back({type});
  return function_.registers.size() - 1;
}

void FunctionBuilder::giveBack(Register value) {
  forgetIf([&](const Fact& fact) { return fact.row == value || fact.key == value; });
  unused_[typeOf(value)].push_back(value);
}

Register FunctionBuilder::temporary(Type type) {
  return temporaries_.emplace_back(allocate(registerType(type)));
}

void FunctionBuilder::release(size_t kept) {
  while (temporaries_.size() > kept)
    giveBack(temporaries_.pop_back_val());
}

Register FunctionBuilder::constant(Type type, int64_t value) {
  const ConstantId id = builder_.constant({registerType(type), value});
  if (const auto found = constants_.find(id); found != constants_.end())
    return found->second;
  if (constants_.size() < kMostConstantRegisters) {
    function_.registers.push_back({registerType(type), id});
    return constants_[id] = function_.registers.size() - 1;
  }
  const Register loaded = temporary(type);
  emit({.op = Opcode::Constant, .a = loaded, .x = id.index});
  return loaded;
}

std::optional<int64_t> FunctionBuilder::constantIn(Register value) const {
  const ConstantId id = function_.registers[value].constant;
  return id && optimise_ ? std::optional(builder_.bundle.constants[id].value) : std::nullopt;
}

bool FunctionBuilder::outlivesTemporaries(Register value) const {
  return function_.registers[value].constant ||
         llvm::any_of(facts_, [&](const Fact& fact) { return fact.field && fact.value == value; });
}

void FunctionBuilder::emit(Instruction instruction) {
  code_.push_back(instruction);
  sites_.push_back(builder_.site(statement));
}

void FunctionBuilder::jump(Instruction instruction, Label& target) {
  target.jumps.push_back(position());
  target.firstJumpAt = std::min(target.firstJumpAt, clock_);
  emit(instruction);
}

void FunctionBuilder::bind(Label& label) {
  for (const uint32_t jump : label.jumps)
    code_[jump].y = position();
  dropIf([&](const Fact& fact) { return fact.learntAt >= label.firstJumpAt; });
}

void FunctionBuilder::copy(Register to, Register from) {
  if (to != from)
    emit({Opcode::Copy, to, from});
}

Register FunctionBuilder::compute(Opcode op, Register into, Register b, Register c) {
  const std::optional<int64_t> left = constantIn(b);
  const std::optional<int64_t> right = info(op).operands[2] == Operand::None ? 0 : constantIn(c);
  if (left && right)
    if (const fixed::Result folded = bsm::compute(op, {*left}, {*right}))
      return number(*folded);
  if (op == Opcode::Add && left == 0)
    return c;
  emit({op, into, b, c});
  return into;
}

void FunctionBuilder::jumpIf(Comparison comparison, Register left, Register right, Label& target) {
  const auto [op, swaps] = jumpFor(comparison);
  if (swaps)
    std::swap(left, right);
  const std::optional<int64_t> a = constantIn(left);
  const std::optional<int64_t> b = constantIn(right);
  if (!a || !b || typeOf(left).isLink())
    jump({op, left, right}, target);
  else if (holds(op, *a, *b))
    jump(target);
}

Register FunctionBuilder::load(FieldId field, Register row, std::optional<Register> key) {
  assert(typeOf(row) == Type::link(builder_.bundle.schema.fields[field].table));
  if (const Fact* fact = find(row, field, key))
    return fact->value;
  const Type type = registerType(builder_.bundle.schema.fields[field].type);
  const Register value =
      canLearn() ? facts_.emplace_back(clock_++, row, field, allocate(type), key).value : temporary(type);
  const size_t size = cellSize(type);
  emit({key         ? Opcode::LoadKeyed
        : size == 8 ? Opcode::LoadNumber
        : size == 4 ? Opcode::LoadWord
                    : Opcode::LoadByte,
        value, row, key.value_or(0), field.index});
  return value;
}

void FunctionBuilder::store(Opcode op, FieldId field, Register row, Register value, Register key) {
  emit({op, value, row, key, field.index});
  forgetField(field);
  // A number's temporary is of this statement, which is done with it. So it can go on holding the field.
  auto* const owned = llvm::find(temporaries_, value);
  if (op == Opcode::StoreNumber && canLearn() && isKnownLive(row) && owned != temporaries_.end()) {
    *owned = allocate(typeOf(value));
    facts_.emplace_back(clock_++, row, field, value);
  }
}

void FunctionBuilder::noteLive(Register row) {
  if (canLearn() && !isKnownLive(row))
    facts_.push_back({clock_++, row});
}

bool FunctionBuilder::isKnownLive(Register row) const {
  return find(row, {}) || (typeOf(row) == Type::link(kWorld) && constantIn(row) == 0);
}

void FunctionBuilder::jumpIfEmpty(Register row, Label& target) {
  if (isKnownLive(row))
    return;
  jump({.op = Opcode::IfEmpty, .a = row, .x = typeOf(row).index}, target);
  noteLive(row);
}

const FunctionBuilder::Fact* FunctionBuilder::find(Register row, FieldId field,
                                                   std::optional<Register> key) const {
  const auto* found = llvm::find_if(facts_, [&](const Fact& fact) {
    return fact.holds && fact.row == row && fact.field == field && fact.key == key &&
           (!field || fact.learntAt >= firstVisibleFact);
  });
  return found == facts_.end() ? nullptr : found;
}

bool FunctionBuilder::canLearn() const { return optimise_ && facts_.size() < kMostFacts; }

void FunctionBuilder::forgetIf(llvm::function_ref<bool(const Fact&)> condition) {
  for (Fact& fact : facts_)
    fact.holds = fact.holds && !condition(fact);
}

void FunctionBuilder::forgetField(FieldId field) {
  forgetIf([&](const Fact& fact) { return fact.field == field; });
}

void FunctionBuilder::forgetFields() {
  forgetIf([](const Fact& fact) { return static_cast<bool>(fact.field); });
}

void FunctionBuilder::forgetAll() {
  forgetIf([](const Fact&) { return true; });
}

void FunctionBuilder::dropIf(llvm::function_ref<bool(const Fact&)> condition) {
  const auto* kept = std::stable_partition(facts_.begin(), facts_.end(), std::not_fn(condition));
  const llvm::SmallVector<Fact> dropped(kept, std::as_const(facts_).end());
  facts_.truncate(kept - facts_.begin());
  for (const Fact& fact : dropped)
    if (fact.field)
      giveBack(fact.value);
}

void FunctionBuilder::recycleFacts(uint64_t since) {
  dropIf([&](const Fact& fact) { return !fact.holds && fact.learntAt >= since; });
}

void FunctionBuilder::finish(FunctionId id, Type result) && {
  assert(!code_.empty() && code_.back().op == Opcode::Return);
  Bundle& bundle = builder_.bundle;
  function_.result = result;
  function_.begin = bundle.code.size();
  function_.end = function_.begin + code_.size();
  for (Instruction& instruction : code_)
    if (info(instruction.op).jump != JumpKind::None)
      instruction.y += function_.begin;
  llvm::append_range(bundle.code, code_);
  llvm::append_range(bundle.codeSites, sites_);
  bundle.functions[id] = std::move(function_);
}

} // namespace bsm
