#include "runtime/wasm/meter.h"

#include "runtime/wasm/instructions.h"

#include <llvm/ADT/STLExtras.h>

namespace bsm::wasm {
namespace {

using wabt::ExprList;
using wabt::Index;
using wabt::Opcode;
using wabt::Type;

wabt::Var at(Index index) { return wabt::Var(index, wabt::Location()); }

/// Inserts instructions before a position in a list.
class Emitter {
public:
  Emitter(ExprList& list, ExprList::iterator position) : list_(list), position_(position) {}
  explicit Emitter(ExprList& list) : Emitter(list, list.end()) {}

  template <typename Instruction, typename... Args>
  Emitter& add(Args&&... args) {
    list_.insert(position_, std::make_unique<Instruction>(std::forward<Args>(args)...));
    return *this;
  }

  Emitter& i32(uint32_t value) { return add<wabt::ConstExpr>(wabt::Const::I32(value)); }
  Emitter& i64(uint64_t value) { return add<wabt::ConstExpr>(wabt::Const::I64(value)); }
  Emitter& get(Index local) { return add<wabt::LocalGetExpr>(at(local)); }
  Emitter& set(Index local) { return add<wabt::LocalSetExpr>(at(local)); }
  Emitter& tee(Index local) { return add<wabt::LocalTeeExpr>(at(local)); }
  Emitter& load(Index global) { return add<wabt::GlobalGetExpr>(at(global)); }
  Emitter& store(Index global) { return add<wabt::GlobalSetExpr>(at(global)); }
  Emitter& apply(Opcode opcode) { return add<wabt::BinaryExpr>(opcode); }
  Emitter& compare(Opcode opcode) { return add<wabt::CompareExpr>(opcode); }
  Emitter& widen() { return add<wabt::ConvertExpr>(Opcode::I64ExtendI32U); }
  Emitter& branchIf(Index depth) { return add<wabt::BrIfExpr>(at(depth)); }

private:
  ExprList& list_;
  ExprList::iterator position_;
};

/// Makes all of `list` the body of one block.
wabt::Block& wrap(ExprList& list) {
  auto block = std::make_unique<wabt::BlockExpr>();
  wabt::Block& result = block->block;
  result.exprs = std::move(list);
  list = ExprList(std::move(block));
  return result;
}

struct Globals {
  Index fuel;
  Index slots;
  Index stop;
};

/// Turns a function into
///
///   (block $Fuel (block $Depth ...
///     take stack slots; (block the body); give them back; return)
///     stop = Depth; unreachable)
///   stop = Fuel; unreachable
///
/// The fuel is kept in a local, which lives in a register, and is in its global only across calls.
class FunctionMeter {
public:
  FunctionMeter(wabt::Module& tree, wabt::Func& function, Globals globals, uint32_t memoryPages)
      : tree_(tree), function_(function), globals_(globals), memoryPages_(memoryPages),
        fuel_(function.GetNumParamsAndLocals()), length_(fuel_ + 1), result_(fuel_ + 2), slots_(fuel_ + 16) {}

  void run() {
    function_.local_types.AppendDecl(Type::I64, 1);
    function_.local_types.AppendDecl(Type::I32, 2);
    ExprList& code = function_.exprs;
    meterList(code, 1);
    returnThrough(wrap(code));

    Emitter entry(code, code.begin());
    entry.load(globals_.fuel).set(fuel_);
    entry.load(globals_.slots).i32(slots_).apply(Opcode::I32Sub).tee(length_).store(globals_.slots);
    entry.get(length_).i32(0).compare(Opcode::I32LtS).branchIf(exit(Stop::Depth, 0));

    Emitter leave(code);
    leave.load(globals_.slots).i32(slots_).apply(Opcode::I32Add).store(globals_.slots);
    leave.get(fuel_).store(globals_.fuel).add<wabt::ReturnExpr>();
    for (const Stop stop : exits_) {
      wrap(code);
      Emitter handler(code);
      handler.get(fuel_).store(globals_.fuel);
      handler.i32(static_cast<uint32_t>(stop)).store(globals_.stop).add<wabt::UnreachableExpr>();
    }
  }

private:
  /// The label that stops the call, from inside `depth` blocks.
  Index exit(Stop stop, Index depth) {
    if (!llvm::is_contained(exits_, stop))
      exits_.push_back(stop);
    return depth + (llvm::find(exits_, stop) - exits_.begin());
  }

  void returnThrough(wabt::Block& body) {
    body.decl.sig.result_types = function_.decl.sig.result_types;
    if (body.decl.GetNumResults() < 2 || tree_.GetFuncTypeIndex(body.decl.sig) != wabt::kInvalidIndex)
      return;
    auto type = std::make_unique<wabt::FuncType>();
    type->sig = body.decl.sig;
    auto field = std::make_unique<wabt::TypeModuleField>();
    field->type = std::move(type);
    tree_.AppendField(std::move(field));
  }

  /// With the fuel and a cost on the stack.
  void spend(Emitter& code, Index depth) {
    code.apply(Opcode::I64Sub).tee(fuel_).i64(0).compare(Opcode::I64LtS).branchIf(exit(Stop::Fuel, depth));
  }

  /// Each run of instructions that has no way in or out is paid for as it starts.
  void meterList(ExprList& list, Index depth) {
    for (auto position = list.begin(); position != list.end();) {
      auto end = std::find_if(position, list.end(), endsRun);
      if (end != list.end())
        ++end;
      const size_t cost = std::distance(position, end);
      spend(Emitter(list, position).get(fuel_).i64(cost), depth);
      slots_ += cost;
      while (position != end) {
        const auto instruction = position++;
        meterInstruction(list, instruction, depth);
      }
    }
  }

  void meterInstruction(ExprList& list, ExprList::iterator instruction, Index depth) {
    Emitter before(list, instruction);
    Emitter after(list, std::next(instruction));
    for (ExprList* body : bodiesOf(*instruction))
      meterList(*body, depth + 1);

    if (instruction->type() == wabt::ExprType::Return) {
      before.add<wabt::BrExpr>(at(depth - 1));
      list.erase(instruction);
      return;
    }
    if (isCall(*instruction)) {
      before.get(fuel_).store(globals_.fuel);
      after.load(globals_.fuel).set(fuel_);
      slots_ += 8;
    }
    if (instruction->type() == wabt::ExprType::MemoryGrow)
      guardMemoryGrow(before, after, depth);
    if (const auto* grow = wabt::dyn_cast<wabt::TableGrowExpr>(&*instruction)) {
      before.tee(length_).get(length_).widen().add<wabt::TableSizeExpr>(grow->var).widen().apply(
          Opcode::I64Add);
      before.i64(kMaxTableElements).compare(Opcode::I64GtU).branchIf(exit(Stop::Table, depth));
    }
    if (const uint32_t unit = bulkUnit(*instruction)) {
      before.tee(length_).get(fuel_).get(length_).widen();
      if (unit == 1)
        before.i64(7).apply(Opcode::I64Add).i64(3).apply(Opcode::I64ShrU);
      spend(before, depth);
    }
  }

  void guardMemoryGrow(Emitter& before, Emitter& after, Index depth) {
    const auto pagesWanted = [&](Emitter& code) -> Emitter& {
      return code.get(length_).widen().add<wabt::MemorySizeExpr>(at(0)).widen().apply(Opcode::I64Add);
    };
    pagesWanted(before.tee(length_))
        .i64(memoryPages_)
        .compare(Opcode::I64GtU)
        .branchIf(exit(Stop::Memory, depth));
    // Only the module's own maximum may make it fail.
    const wabt::Limits& limits = tree_.memories.front()->page_limits;
    after.tee(result_).get(result_).i32(UINT32_MAX).compare(Opcode::I32Eq);
    pagesWanted(after).i64(limits.has_max ? limits.max : memoryPages_).compare(Opcode::I64LeU);
    after.apply(Opcode::I32And).branchIf(exit(Stop::Host, depth));
  }

  wabt::Module& tree_;
  wabt::Func& function_;
  Globals globals_;
  uint32_t memoryPages_;
  /// Locals that are added.
  Index fuel_;
  Index length_;
  Index result_;
  uint32_t slots_;
  /// Innermost first.
  llvm::SmallVector<Stop, 5> exits_;
};

Index addGlobal(wabt::Module& tree, const wabt::Const& initial) {
  auto field = std::make_unique<wabt::GlobalModuleField>();
  field->global.type = initial.type();
  field->global.mutable_ = true;
  Emitter(field->global.init_expr).add<wabt::ConstExpr>(initial);
  tree.AppendField(std::move(field));
  return tree.globals.size() - 1;
}

void addExport(wabt::Module& tree, std::string_view name, wabt::ExternalKind kind, const wabt::Var& item) {
  auto field = std::make_unique<wabt::ExportModuleField>();
  field->export_ = {std::string(name), kind, item};
  tree.AppendField(std::move(field));
}

} // namespace

std::string meter(Module module, int64_t fuel, uint32_t memoryPages) {
  wabt::Module& tree = module.tree();
  const Globals globals{
      .fuel = addGlobal(tree, wabt::Const::I64(fuel)),
      .slots = addGlobal(tree, wabt::Const::I32(kStackSlots)),
      .stop = addGlobal(tree, wabt::Const::I32(static_cast<uint32_t>(Stop::None))),
  };
  for (wabt::Func* function : llvm::drop_begin(tree.funcs, tree.num_func_imports))
    FunctionMeter(tree, *function, globals, memoryPages).run();

  for (wabt::Export* exported : tree.exports)
    exported->name.insert(0, kExportPrefix);
  addExport(tree, kFuelExport, wabt::ExternalKind::Global, at(globals.fuel));
  addExport(tree, kStopExport, wabt::ExternalKind::Global, at(globals.stop));
  if (!tree.memories.empty())
    addExport(tree, kMemoryExport, wabt::ExternalKind::Memory, at(0));
  // The host calls it, since a start function that traps leaves no instance to ask why.
  if (!tree.starts.empty())
    addExport(tree, kStartExport, wabt::ExternalKind::Func, *tree.starts.front());
  tree.starts.clear();
  return module.encode();
}

} // namespace bsm::wasm
