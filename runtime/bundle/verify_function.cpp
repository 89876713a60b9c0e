#include "runtime/bundle/verify_function.h"

#include "runtime/bundle/verify_data.h"
#include "support/format.h"
#include "support/overloaded.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>

namespace bsm {
namespace {

class FunctionVerifier {
public:
  FunctionVerifier(const Bundle& bundle, const Function& function)
      : bundle_(bundle), schema_(bundle.schema), function_(function) {}

  void run() {
    for (position_ = function_.begin; position_ < function_.end; ++position_) {
      const Instruction& instruction = bundle_.code[position_];
      require(static_cast<size_t>(instruction.op) < kOpcodes.size(), "has an unknown opcode");
      forEachOperand(instruction, [&](Operand operand, Register value) {
        require(accepts(operand, value),
                "has a register that is out of range, read-only or of the wrong type");
      });
      require(instruction.x < indexCount(info(instruction.op).index), "has an index that is out of range");
      require(typesAgree(instruction), "has operands whose types do not agree");
      require(jumpsInside(instruction), "jumps out of its function, or the wrong way");
      require(info(instruction.op).effect != Effect::Stores || !fieldOf(instruction).isWrittenByEngine,
              "writes a field that only the engine may");
      require(position_ == function_.begin || mayFollow(bundle_.code[position_ - 1].op, instruction),
              "cannot take what the instruction before it hands on");
    }
    --position_;
    require(bundle_.code[position_].op == Opcode::Return, "ends its function and is no Return");
    verifyScans();
  }

private:
  void require(bool holds, std::string_view fault) const {
    if (!holds)
      refuseBundle(
          formatted("instruction {} of `{}` {}", position_ - function_.begin, function_.name, fault));
  }

  Type typeOf(Register value) const { return function_.registers[value].type; }
  bool isRowOf(Register value, TableId table) const { return typeOf(value) == Type::link(table); }

  bool accepts(Operand operand, Register value) const {
    if (operand == Operand::Depth)
      return true;
    // The VM may read a register for an operand that is not used.
    if (operand == Operand::None)
      return value == 0;
    if (value >= function_.registers.size())
      return false;
    if (isWritten(operand) && (value < kParameterCount || function_.registers[value].constant))
      return false;
    if (operand == Operand::Number || operand == Operand::SetNumber)
      return typeOf(value) == Type{};
    return operand == Operand::Any || operand == Operand::SetAny || typeOf(value).isLink();
  }

  size_t indexCount(Index index) const {
    switch (index) {
    case Index::None: return 1;
    case Index::Flag: return 2;
    case Index::Constant: return bundle_.constants.size();
    case Index::Field: return schema_.fields.size();
    case Index::Table: return schema_.tables.size();
    case Index::Collection: return schema_.collections.size();
    case Index::Name: return bundle_.savedNames.size();
    case Index::Function: return bundle_.functions.size();
    case Index::Entry: return bundle_.entries.size();
    case Index::Modifier: return bundle_.modifiers.size();
    case Index::Text: return bundle_.texts.size();
    case Index::Point: return bundle_.tracePoints.size() * TracePoint::kKinds;
    case Index::Count: return UINT32_MAX;
    }
    return 0;
  }

  bool jumpsInside(const Instruction& instruction) const {
    switch (info(instruction.op).jump) {
    case JumpKind::None: return instruction.y == 0;
    case JumpKind::Forward: return instruction.y > position_ && instruction.y < function_.end;
    case JumpKind::Backward: return instruction.y <= position_ && instruction.y >= function_.begin;
    }
    return false;
  }

  bool mayFollow(Opcode before, const Instruction& i) const {
    using enum Opcode;
    if (before == Multiplier)
      return Among<AddModifier, AddModifierFor>::has(i.op) && bundle_.modifiers[i.x].multiplier;
    return before != Pass || Among<Pass, Call, Fire>::has(i.op);
  }

  /// What the opcode table cannot say of the operands, which are in range.
  bool typesAgree(const Instruction& i) const {
    using enum Opcode;
    using Kind = Type::Kind;
    const TableId table(i.x);
    return visitOpcode(
        i.op,
        Overloaded{
            [&](Among<Copy, IfEqual, IfNotEqual>) { return typeOf(i.a) == typeOf(i.b); },
            [&](Is<Constant>) { return typeOf(i.a) == bundle_.constants[ConstantId(i.x)].type; },
            [&](Among<LoadNumber, StoreNumber, AddTo>) { return fitsField(i, {Kind::Number, Kind::Int}); },
            [&](Among<LoadByte, StoreByte>) { return fitsField(i, {Kind::Bool}); },
            [&](Is<LoadWord>) { return fitsField(i, {Kind::Enum, Kind::Link}); },
            [&](Is<StoreWord>) { return fitsField(i, {Kind::Enum}); },
            [&](Is<StoreLink>) { return fitsField(i, {Kind::Link}); },
            [&](Among<LoadKeyed, StoreKeyed, AddToKeyed>) {
              return fitsCell(i) && fieldOf(i).key == typeOf(i.c);
            },
            [&](Is<HasMember>) {
              return typeOf(i.a) == Type{Kind::Bool} && fitsOwner(i) &&
                     isRowOf(i.c, collectionOf(i).members) && collectionOf(i).kind != Collection::Kind::Table;
            },
            [&](Is<Trait>) { return fitsTrait(i); },
            [&](Among<IfEmpty, ScanBest>) { return isRowOf(i.a, table); },
            [&](Among<Create, Destroy>) { return isRowOf(i.a, table) && table != kWorld; },
            [&](Is<Move>) { return isRowOf(i.a, table) && isPlaceOf(i.b, schema_.tables[table]); },
            [&](Is<Count>) { return fitsOwner(i); },
            [&](Among<Scan, Fold>) { return fitsOwner(i) && fitsMember(i); },
            [&](Among<AddMember, RemoveMember>) {
              return fitsOwner(i) && fitsMember(i) && collectionOf(i).kind == Collection::Kind::List;
            },
            [&](ModifierOpcodes) { return isRowOf(i.a, schema_.fields[bundle_.modifiers[i.x].end].table); },
            [&](Is<Call>) { return fitsCallee(i, bundle_.functions[FunctionId(i.x)]); },
            [&](Is<Return>) { return typeOf(i.a) == function_.result; },
            [&](Among<Fire, Ask>) { return fitsEntry(i, bundle_.entries[EntryId(i.x)]); },
            [](ArithmeticOpcodes) { return true; },
            [](Among<Day, Jump, IfLess, IfLessEqual, LoadSaved, Save, Next, Repeat, Hoist, Draw, Chance,
                     Offer, Pick, RejectMove, Log, Trace, Charge, Pass, Multiplier, Say, SayValue>) {
              return true;
            },
        });
  }

  const Field& fieldOf(const Instruction& i) const { return schema_.fields[FieldId(i.x)]; }
  bool fitsCell(const Instruction& i) const {
    return typeOf(i.a) == registerType(fieldOf(i).type) && isRowOf(i.b, fieldOf(i).table);
  }
  bool fitsField(const Instruction& i, llvm::ArrayRef<Type::Kind> kinds) const {
    return llvm::is_contained(kinds, fieldOf(i).type.kind) && !fieldOf(i).key && fitsCell(i);
  }

  bool fitsTrait(const Instruction& i) const {
    const Field& field = fieldOf(i);
    const std::optional<Population>& population = schema_.tables[field.table].population;
    return typeOf(i.a) == registerType(field.type) && population &&
           llvm::is_contained(population->traits, FieldId(i.x));
  }

  bool isPlaceOf(Register value, const Table& table) const {
    return table.population && typeOf(value) == schema_.fields[table.population->place].type;
  }

  const Collection& collectionOf(const Instruction& i) const {
    return schema_.collections[CollectionId(i.x)];
  }
  bool fitsMember(const Instruction& i) const { return isRowOf(i.a, collectionOf(i).members); }
  bool fitsOwner(const Instruction& i) const {
    return collectionOf(i).kind == Collection::Kind::Table || isRowOf(i.b, collectionOf(i).owner);
  }

  bool fitsCallee(const Instruction& call, const Function& callee) const {
    const auto passes = [&](Register argument, Register parameter) {
      const Type wanted = callee.registers[parameter].type;
      return wanted == Type{} || wanted == typeOf(argument);
    };
    return typeOf(call.a) == callee.result && passes(kRoot, kRoot) && passes(call.b, kThis) &&
           passes(call.c, kPrev);
  }

  bool fitsEntry(const Instruction& instruction, const EntryPoint& entry) const {
    if (instruction.op == Opcode::Ask)
      return entry.chooser && isRowOf(instruction.a, schema_.playable) && isRowOf(kRoot, entry.scope);
    return entry.canBeTimed() && isRowOf(instruction.a, entry.scope);
  }

  /// A scan covers what follows its first instruction, up to its Next.
  void verifyScans() {
    struct Range {
      uint32_t first;
      uint32_t last;
    };
    std::vector<Range> open{{function_.begin, function_.end - 1}};
    std::vector<Range> innermost;
    for (position_ = function_.begin; position_ < function_.end; ++position_) {
      const Instruction& instruction = bundle_.code[position_];
      innermost.push_back(open.back());
      if (startsScan(instruction.op)) {
        const Instruction& next = bundle_.code[instruction.y];
        require(instruction.y < open.back().last && next.op == Opcode::Next && next.a == instruction.a &&
                    next.y == position_ + 1 && next.c == open.size() - 1,
                "starts a scan that does not nest, or has no Next");
        open.push_back({position_ + 1, instruction.y});
      } else if (instruction.op == Opcode::Next) {
        require(position_ == open.back().last, "is a Next that ends no scan");
        open.pop_back();
      }
    }
    for (position_ = function_.begin; position_ < function_.end; ++position_) {
      const Instruction& instruction = bundle_.code[position_];
      if (info(instruction.op).jump == JumpKind::None || startsScan(instruction.op))
        continue;
      const Range target = innermost[instruction.y - function_.begin];
      require(target.first <= position_ && position_ <= target.last, "jumps into a scan");
      require(instruction.y == function_.begin ||
                  !Among<Opcode::Pass, Opcode::Multiplier>::has(bundle_.code[instruction.y - 1].op),
              "jumps past what an instruction hands on");
    }
  }

  const Bundle& bundle_;
  const Schema& schema_;
  const Function& function_;
  uint32_t position_ = 0;
};

} // namespace

void verifyFunction(const Bundle& bundle, const Function& function) {
  FunctionVerifier(bundle, function).run();
}

} // namespace bsm
