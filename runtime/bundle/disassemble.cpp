#include "runtime/bundle/disassemble.h"

#include "support/format.h"
#include "support/text.h"

#include <llvm/ADT/StringExtras.h>

namespace bsm {
namespace {

std::string constantText(const Bundle& bundle, ConstantId id) {
  const auto [type, value] = bundle.constants[id];
  if (type.isLink()) {
    const std::vector<std::string>& names = bundle.setup.rowNames[type.table()];
    if (static_cast<uint64_t>(value) >= names.size())
      return "none";
    return type.table() == kWorld ? "world" : bundle.schema.tables[type.table()].name + ':' + names[value];
  }
  if (type.kind == Type::Kind::Enum)
    return bundle.schema.enums[type.enumId()].values[value];
  return type.kind == Type::Kind::Bool ? (value != 0 ? "yes" : "no") : Fixed{value}.toString();
}

std::string registerText(const Bundle& bundle, const Function& function, Register value) {
  constexpr std::array kParameters{"root", "this", "prev"};
  if (const ConstantId constant = function.registers[value].constant)
    return constantText(bundle, constant);
  return value < kParameterCount ? kParameters[value] : formatted("r{}", value);
}

std::string indexText(const Bundle& bundle, Index index, uint32_t x) {
  const Schema& schema = bundle.schema;
  switch (index) {
  case Index::Constant: return constantText(bundle, ConstantId(x));
  case Index::Field: return qualifiedName(schema, FieldId(x));
  case Index::Table: return schema.tables[TableId(x)].name;
  case Index::Collection: return schema.collections[CollectionId(x)].name;
  case Index::Name: return "scope:" + bundle.savedNames[x];
  case Index::Function: return formatted("{} #{}", bundle.functions[FunctionId(x)].name, x);
  case Index::Entry: return bundle.entries[EntryId(x)].name;
  case Index::Modifier: return qualifiedName(schema, bundle.modifiers[x].end);
  case Index::Text: return '"' + bundle.texts[x] + '"';
  case Index::None:
  case Index::Flag:
  case Index::Point:
  case Index::Count: break;
  }
  return std::to_string(x);
}

std::string instructionText(const Bundle& bundle, const Function& function, const Instruction& instruction) {
  const OpcodeInfo& opcode = info(instruction.op);
  llvm::SmallVector<std::string, 5> operands;
  forEachOperand(instruction, [&](Operand operand, Register value) {
    if (isRead(operand) || isWritten(operand))
      operands.push_back(registerText(bundle, function, value));
  });
  if (opcode.index != Index::None)
    operands.push_back(indexText(bundle, opcode.index, instruction.x));
  if (opcode.jump != JumpKind::None)
    operands.push_back(formatted("-> {}", instruction.y - function.begin));
  return formatted("{:<14} {}", opcode.name, llvm::join(operands, ", "));
}

} // namespace

void disassemble(const VerifiedBundle& verified, llvm::raw_ostream& out) {
  const Bundle& bundle = *verified;
  for (const FunctionId id : bundle.functions.ids()) {
    const Function& function = bundle.functions[id];
    out << printable(formatted("{} #{}", function.name, id.index)).insert(0, "\nfunction ") << '\n';
    const Site* shown = nullptr;
    for (uint32_t position = function.begin; position < function.end; ++position) {
      const Site& site = bundle.sites[bundle.codeSites[position]];
      std::string line = formatted("{:5}  {}", position - function.begin,
                                   instructionText(bundle, function, bundle.code[position]));
      if (!shown || shown->file != site.file || shown->line != site.line)
        line = formatted("{:<60} ; {}:{}", line, bundle.files[site.file], site.line);
      shown = &site;
      out << llvm::StringRef(printable(line)).rtrim() << '\n';
    }
  }
}

} // namespace bsm
