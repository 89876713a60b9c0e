#include "runtime/batch/plan.h"

#include "runtime/batch/register_use.h"

#include <llvm/ADT/BitVector.h>

namespace bsm {
namespace {

bool writes(const FieldAccess& access, FieldId field) {
  return access.ownWrites.contains(field) || access.otherWrites.contains(field);
}

/// Which row a register holds throughout some code: where a link of the own row leads, or without a link,
/// whatever it held before.
struct HeldRow {
  FieldId link;
  Register row = 0;

  bool operator==(const HeldRow&) const = default;
};

/// By register. Nothing for the own row, and for one that may hold several.
std::vector<std::optional<HeldRow>> findSources(const Function& function, std::span<const Instruction> code,
                                                Register own) {
  std::vector<std::optional<HeldRow>> sources(function.registers.size());
  for (size_t value = 0; value < sources.size(); ++value)
    if (value != own)
      sources[value] = HeldRow{.row = static_cast<Register>(value)};
  for (const Instruction& i : code) {
    const auto loaded =
        i.op == Opcode::LoadWord && i.b == own ? std::optional(HeldRow{FieldId(i.x)}) : std::nullopt;
    forEachOperand(i, [&](Operand operand, Register value) {
      if (std::optional<HeldRow>& source = sources[value]; isWritten(operand) && source != loaded)
        source = source && !source->link ? loaded : std::nullopt;
    });
  }
  return sources;
}

/// `entry` is null for the members of a Fold.
SharedRow findSharedRow(const Bundle& bundle, const Function& function, std::span<const Instruction> code,
                        Register own, const FieldAccess& access, const EntryPoint* entry) {
  constexpr size_t kMostCarried = 4;
  if (access.rowsAreIndependent())
    return {};
  const std::vector<std::optional<HeldRow>> sources = findSources(function, code, own);
  const auto changesWhatIsRead = [&](const Instruction& i) {
    return StoreOpcodes::has(i.op) && sources[i.b] && access.otherReads.contains(FieldId(i.x));
  };
  const auto first = std::ranges::find_if(code, changesWhatIsRead);
  if (first == code.end())
    return {};

  const HeldRow source = *sources[first->b];
  SharedRow shared{{}, source.link, source.row, &*first};
  std::vector<Instruction> rest;
  for (const Instruction& i : code) {
    if ((!isLoad(i.op) && !StoreOpcodes::has(i.op)) || sources[i.b] != source)
      rest.push_back(i);
    else if (changesWhatIsRead(i))
      shared.fields.insert(FieldId(i.x));
  }
  FieldAccess elsewhere = findAccess(bundle, rest, own);
  if (entry)
    elsewhere.notePassOver(*entry, /*onOwnRow=*/true);
  shared.fields.remove_if([&](FieldId field) {
    return elsewhere.uses(field) || writes(elsewhere, field) ||
           (!source.link && !bundle.schema.fields[field].type.isNumeric());
  });
  const bool fits = source.link ? !writes(access, source.link) : shared.fields.size() <= kMostCarried;
  return fits && !shared.fields.empty() ? shared : SharedRow();
}

} // namespace

Region::Region(const Bundle& bundle, const Function& function, uint32_t start)
    : begin(start + 1), end(bundle.code[start].y) {
  llvm::BitVector read(function.registers.size());
  llvm::BitVector written(function.registers.size());
  const auto code = std::span(bundle.code).subspan(begin, end - begin);
  for (const Instruction& instruction : code) {
    forEachInput(bundle, instruction, [&](Register value) { read.set(value); });
    forEachOperand(instruction, [&](Operand operand, Register value) {
      if (isWritten(operand))
        written.set(value);
    });
    isPure = isPure && info(instruction.op).effect == Effect::Pure && instruction.op != Opcode::Return;
    readsNames = readsNames || instruction.op == Opcode::LoadSaved || instruction.op == Opcode::Call;
    exits = exits || instruction.y > end || instruction.op == Opcode::Return;
    loopsOut = loopsOut || (instruction.op == Opcode::Repeat && instruction.y < begin);
    addsUp = addsUp || startsScan(instruction.op) || instruction.op == Opcode::Call ||
             instruction.op == Opcode::Charge;
  }
  const Instruction& first = bundle.code[start];
  changesSum = first.op == Opcode::Fold && written[first.c];
  addsUp = addsUp || changesSum;
  written.set(first.op == Opcode::Fold ? first.a : first.b);
  for (const unsigned value : read.reset(written).set_bits())
    if (!function.registers[value].constant)
      inputs.push_back(value);
  isClosed = isPure && llvm::all_of(inputs, [&](Register input) { return input == first.b; });
  const auto calls = [](const Instruction& each) { return each.op == Opcode::Call; };
  if (!isClosed && !(isPure && llvm::any_of(code, calls)))
    return;
  access = findAccess(bundle, code, first.b);
  if (!access.ownWrites.empty() || !access.otherWrites.empty())
    isPure = isClosed = false;
}

Plan::Plan(const Bundle& bundle, const EntryPoint& entry) : access(findAccess(bundle, entry)) {
  const Function& body = bundle.functions[entry.body];
  scans = llvm::any_of(bundle.codeOf(body), [](const Instruction& each) { return each.op == Opcode::Fold; });
  access.notePassOver(entry, /*onOwnRow=*/true);
  const bool movesAtOnce = entry.kind != EntryPoint::Kind::System && (access.movesOwn || access.movesOthers);
  shared = findSharedRow(bundle, body, bundle.codeOf(body), kRoot, access, &entry);
  if (shared.link)
    access.otherWrites.set_subtract(shared.fields);
  isIndependent = access.rowsAreIndependent() && !movesAtOnce;
}

Plan::Plan(const Bundle& bundle, const Function& function, const Region& fold, Register member) {
  const auto code = std::span(bundle.code).subspan(fold.begin, fold.end - fold.begin);
  access = findAccess(bundle, code, member);
  shared = findSharedRow(bundle, function, code, member, access, nullptr);
}

bool Plan::mayKeep(const Region& region) const {
  // What it reads on any other row is among `otherReads`, which a lane may write only if it is shared.
  const auto isShared = [&](FieldId field) { return shared.fields.contains(field); };
  const auto changes = [&](FieldId field) { return access.ownWrites.contains(field) || isShared(field); };
  return region.isClosed && llvm::none_of(region.access.ownReads, changes) &&
         llvm::none_of(region.access.otherReads, isShared);
}

} // namespace bsm
