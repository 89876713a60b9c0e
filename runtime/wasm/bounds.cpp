#include "runtime/wasm/bounds.h"

#include "runtime/wasm/instructions.h"
#include "runtime/wasm/module.h"
#include "support/failure.h"
#include "support/model/settings.h"

#include <llvm/ADT/StringRef.h>
#include <wabt/binary-reader-nop.h>
#include <wabt/wast-lexer.h>

namespace bsm::wasm {
namespace {

// These two also fit wabt 1.0.36, which the build for Windows has.
template <class NullType>
wabt::TypeVector typesOf(const NullType& type) {
  if constexpr (std::is_same_v<NullType, wabt::Type>)
    return {type};
  else
    return type.has_opt_type() ? wabt::TypeVector{type.opt_type()} : wabt::TypeVector();
}

template <class Token>
bool opensBlock(Token type) {
  if constexpr (requires { Token::TryTable; })
    if (type == Token::TryTable)
      return true;
  return llvm::is_contained({Token::Block, Token::Loop, Token::If, Token::Try}, type);
}

constexpr uint64_t kMaxCodeBytes = 768 << 10;
constexpr uint64_t kMaxTokens = 1'000'000;
constexpr uint64_t kMaxNesting = 1'000;
constexpr uint64_t kMaxLoopNesting = 32;
constexpr uint64_t kMaxItems = 5'000;
constexpr uint64_t kMaxParameters = 64;
constexpr uint64_t kMaxResults = 8;
constexpr uint64_t kMaxLocals = 4'096;
constexpr uint64_t kMaxFunctionWeight = 50'000;
constexpr uint64_t kMaxModuleWeight = 300'000;

void requireAtMost(uint64_t most, uint64_t count, std::string_view what) {
  if (count > most)
    throw Failure("too many {}: the limit is {}", what, most);
}

void requireSupported(const wabt::TypeVector& types) {
  using enum wabt::Type::Enum;
  for (const wabt::Type type : types)
    if (!llvm::is_contained({I32, I64, F32, F64, V128, FuncRef}, static_cast<wabt::Type::Enum>(type)))
      throw Failure("the type {} is not supported", type.GetName());
}

void checkSignature(const wabt::FuncSignature& signature) {
  requireAtMost(kMaxParameters, signature.GetNumParams(), "parameters");
  requireAtMost(kMaxResults, signature.GetNumResults(), "results");
  requireSupported(signature.param_types);
  requireSupported(signature.result_types);
}

/// Counts what a tree would grow with. The reader that builds the tree reports what is malformed.
class BinarySizes : public wabt::BinaryReaderNop {
public:
  uint64_t codeBytes = 0;
  uint64_t instructions = 0;
  uint64_t depth = 0;
  uint64_t deepest = 0;
  uint64_t segments = 0;
  uint64_t customSections = 0;

private:
  bool OnError(const wabt::Error&) override { return true; }

  wabt::Result BeginSection(wabt::Index, wabt::BinarySection section, wabt::Offset size) override {
    if (section == wabt::BinarySection::Custom)
      ++customSections;
    else if (section != wabt::BinarySection::Data)
      codeBytes += size;
    return wabt::Result::Ok;
  }

  wabt::Result OnOpcode(wabt::Opcode opcode) override {
    using enum wabt::Opcode::Enum;
    ++instructions;
    depth += opcode == Block || opcode == Loop || opcode == If;
    depth -= opcode == End && depth > 0;
    deepest = std::max(deepest, depth);
    return wabt::Result::Ok;
  }

  wabt::Result OnDataSegmentCount(wabt::Index count) override {
    segments = count;
    return wabt::Result::Ok;
  }
};

/// Compiled code follows an access to memory, a division and floating-point arithmetic with a check.
bool isChecked(const wabt::Expr& instruction) {
  using enum wabt::ExprType;
  const auto needsCheck = [](wabt::Opcode opcode) {
    const llvm::StringRef name = opcode.GetName();
    return name.contains("f32") || name.contains("f64") || name.contains(".div") || name.contains(".rem");
  };
  switch (instruction.type()) {
  case Unary: return needsCheck(wabt::cast<wabt::UnaryExpr>(&instruction)->opcode);
  case Binary: return needsCheck(wabt::cast<wabt::BinaryExpr>(&instruction)->opcode);
  case Convert: return needsCheck(wabt::cast<wabt::ConvertExpr>(&instruction)->opcode);
  default:
    return llvm::is_contained({Load, LoadSplat, LoadZero, SimdLoadLane, SimdStoreLane, Store},
                              instruction.type());
  }
}

/// About how many times an instruction's compiled code forks or calls out, the meter's part included.
uint64_t branchesOf(wabt::Expr& instruction) {
  using enum wabt::ExprType;
  if (const auto* table = wabt::dyn_cast<wabt::BrTableExpr>(&instruction))
    return 1 + table->targets.size();
  if (llvm::is_contained({TableCopy, TableFill, TableGet, TableGrow, TableInit}, instruction.type()))
    return 16;
  if (llvm::is_contained({CallIndirect, MemoryGrow}, instruction.type()))
    return 3;
  return isChecked(instruction) || endsRun(instruction) || isCall(instruction) || bulkUnit(instruction) != 0;
}

struct Shape {
  uint64_t instructions = 0;
  uint64_t branches = 0;
};

void measure(wabt::ExprList& instructions, uint64_t loops, Shape& shape) {
  requireAtMost(kMaxLoopNesting, loops, "nested loops");
  for (wabt::Expr& instruction : instructions) {
    ++shape.instructions;
    shape.branches += branchesOf(instruction);
    if (const auto* select = wabt::dyn_cast<wabt::SelectExpr>(&instruction))
      requireSupported(select->result_type);
    if (const auto* null = wabt::dyn_cast<wabt::RefNullExpr>(&instruction))
      requireSupported(typesOf(null->type));
    if (const wabt::Block* block = blockOf(instruction))
      checkSignature(block->decl.sig);
    for (wabt::ExprList* body : bodiesOf(instruction))
      measure(*body, loops + (instruction.type() == wabt::ExprType::Loop), shape);
  }
}

/// Follows the time that compiling takes: a branch is dear, and dearer for each local that may live across
/// it.
uint64_t weigh(wabt::Func& function) {
  uint64_t locals = function.GetNumParams();
  for (const auto& [type, count] : function.local_types.decls()) {
    requireSupported({type});
    locals += count;
  }
  requireAtMost(kMaxLocals, locals, "locals in one function");
  Shape shape;
  measure(function.exprs, 0, shape);
  return 20 + locals + shape.instructions + shape.branches * (8 + locals / 16);
}

void checkTables(const wabt::Module& tree) {
  requireAtMost(kMaxTables, tree.tables.size(), "tables");
  for (const wabt::Table* table : tree.tables) {
    requireSupported({table->elem_type});
    requireAtMost(kMaxTableElements, table->elem_limits.initial, "table elements");
  }
  uint64_t elements = 0;
  for (const wabt::ElemSegment* segment : tree.elem_segments) {
    requireSupported({segment->elem_type});
    elements += segment->elem_exprs.size();
  }
  requireAtMost(kMaxTableElements, elements, "table elements");
}

} // namespace

void checkBinaryBounds(std::string_view bytes, const wabt::ReadBinaryOptions& options) {
  requireAtMost(kMaxWasmBytes, bytes.size(), "bytes");
  BinarySizes sizes;
  wabt::ReadBinary(bytes.data(), bytes.size(), &sizes, options);
  requireAtMost(kMaxCodeBytes, sizes.codeBytes, "bytes outside data and custom sections");
  requireAtMost(kMaxModuleWeight, sizes.instructions, "instructions");
  requireAtMost(kMaxNesting, sizes.deepest, "nested blocks");
  requireAtMost(kMaxItems, sizes.segments, "segments");
  requireAtMost(kMaxItems, sizes.customSections, "custom sections");
}

void checkTextBounds(std::string_view text) {
  using enum wabt::TokenType;
  requireAtMost(kMaxWasmBytes, text.size(), "bytes");
  wabt::Errors errors;
  const auto lexer = wabt::WastLexer::CreateBufferLexer("", text.data(), text.size(), &errors);
  uint64_t tokens = 0;
  uint64_t depth = 0;
  for (wabt::TokenType last = Eof, type{}; (type = lexer->GetToken().token_type()) != Eof; last = type) {
    // The parser recurses at each bracket, and at each block that has none.
    if (type == Lpar || (last != Lpar && opensBlock(type)))
      ++depth;
    else if ((type == Rpar || type == End) && depth > 0)
      --depth;
    requireAtMost(kMaxNesting, depth, "nested brackets and blocks");
    requireAtMost(kMaxTokens, ++tokens + errors.size(), "tokens");
  }
}

void checkBounds(wabt::Module& tree) {
  requireAtMost(kMaxItems, tree.funcs.size(), "functions");
  requireAtMost(kMaxItems, tree.types.size(), "types");
  requireAtMost(kMaxItems, tree.globals.size(), "globals");
  requireAtMost(kMaxItems, tree.exports.size(), "exports");
  requireAtMost(kMaxItems, tree.data_segments.size() + tree.elem_segments.size(), "segments");
  checkTables(tree);
  for (const wabt::TypeEntry* type : tree.types)
    if (const auto* function = wabt::dyn_cast<wabt::FuncType>(type))
      checkSignature(function->sig);
  for (const wabt::Global* global : tree.globals)
    requireSupported({global->type});

  uint64_t total = 0;
  for (const auto [index, function] : llvm::enumerate(tree.funcs)) {
    const uint64_t weight = weigh(*function);
    if (weight > kMaxFunctionWeight)
      throw Failure("function {} is too large: it weighs {} and the limit is {}", index, weight,
                    kMaxFunctionWeight);
    total += weight;
  }
  if (total > kMaxModuleWeight)
    throw Failure("it is too large: its functions weigh {} and the limit is {}", total, kMaxModuleWeight);
}

} // namespace bsm::wasm
