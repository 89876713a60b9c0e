#include "runtime/bundle/verifier.h"

#include "runtime/bundle/access.h"
#include "runtime/bundle/verify_data.h"
#include "runtime/bundle/verify_function.h"
#include "runtime/bundle/verify_queries.h"
#include "runtime/stable_hash.h"
#include "support/format.h"

namespace bsm {
namespace {

/// Whatever a bundle charges for its calls, this bounds how far they fan out. The largest rule that the front
/// end takes is well below it.
constexpr uint64_t kLargestFunction = uint64_t{1} << 27;

/// Of a function with its calls written out.
struct Summary {
  uint64_t size = 0;
  bool changesWorld = false;
  /// It could change the members of a scan that is running.
  bool changesCollections = false;
  bool isBeyondSystems = false;
};

using Summaries = IdVector<FunctionId, Summary>;

std::vector<FunctionId> calleesFirst(const Bundle& bundle) {
  IdVector<FunctionId, uint32_t> callsTo(bundle.functions.size());
  for (const Instruction& instruction : bundle.code)
    if (instruction.op == Opcode::Call)
      ++callsTo[FunctionId(instruction.x)];
  std::vector<FunctionId> order;
  for (const FunctionId function : bundle.functions.ids())
    if (callsTo[function] == 0)
      order.push_back(function);
  for (size_t done = 0; done < order.size(); ++done)
    for (const Instruction& instruction : bundle.codeOf(bundle.functions[order[done]]))
      if (instruction.op == Opcode::Call && --callsTo[FunctionId(instruction.x)] == 0)
        order.emplace_back(instruction.x);
  if (order.size() != bundle.functions.size())
    refuseBundle("a function calls itself");
  std::ranges::reverse(order);
  return order;
}

Summary summaryOf(const Instruction& instruction, const Summaries& summaries) {
  if (instruction.op == Opcode::Call)
    return summaries[FunctionId(instruction.x)];
  switch (info(instruction.op).effect) {
  case Effect::Pure:
  case Effect::Local: break;
  case Effect::Stores:
    return {.size = 1, .changesWorld = true, .changesCollections = instruction.op == Opcode::StoreLink};
  case Effect::Moves: return {.size = 1, .changesWorld = true, .changesCollections = true};
  case Effect::Global:
    return {.size = 1, .changesWorld = true, .changesCollections = true, .isBeyondSystems = true};
  }
  return {.size = 1};
}

Summaries summarise(const Bundle& bundle) {
  Summaries summaries(bundle.functions.size());
  for (const FunctionId id : calleesFirst(bundle)) {
    Summary& whole = summaries[id];
    for (const Instruction& instruction : bundle.codeOf(bundle.functions[id])) {
      const Summary part = summaryOf(instruction, summaries);
      whole.size += part.size;
      whole.changesWorld |= part.changesWorld;
      whole.changesCollections |= part.changesCollections;
      whole.isBeyondSystems |= part.isBeyondSystems;
    }
    if (whole.size > kLargestFunction)
      refuseBundle(formatted("`{}` is too large with its calls written out", bundle.functions[id].name));
  }
  return summaries;
}

void verifyAccess(const Bundle& bundle, const EntryPoint& entry, const Summaries& summaries,
                  const llvm::BitVector& visible) {
  if (entry.kind != EntryPoint::Kind::System || entry.wasm)
    return;
  const FieldAccess access = findAccess(bundle, entry);
  if (summaries[entry.body].isBeyondSystems || access.movesOthers || !access.otherWrites.empty() ||
      !access.rowsAreIndependent())
    refuseBundle(formatted("system `{}` does not keep to its own row", entry.name));
  const auto isVisible = [&](FieldId field) { return visible[field.index]; };
  if (!llvm::all_of(access.ownWrites, isVisible) || !llvm::all_of(access.totalled, isVisible))
    refuseBundle(formatted("system `{}` writes a hidden field", entry.name));
}

llvm::BitVector findVisibleFields(const Schema& schema) {
  llvm::BitVector visible(schema.fields.size());
  for (const Table& table : schema.tables)
    for (const FieldId field : table.fields)
      visible.set(field.index);
  return visible;
}

llvm::BitVector findScansToCopy(const Bundle& bundle, const Summaries& summaries) {
  llvm::BitVector scans(bundle.code.size());
  size_t nextChange = bundle.code.size();
  for (size_t position = bundle.code.size(); position-- > 0;) {
    const Instruction& instruction = bundle.code[position];
    if (summaryOf(instruction, summaries).changesCollections)
      nextChange = position;
    else if (startsScan(instruction.op))
      scans[position] = nextChange < instruction.y;
  }
  return scans;
}

} // namespace

VerifiedBundle::VerifiedBundle(Bundle bundle) : bundle_(std::move(bundle)) {
  verifyData(bundle_);
  for (const Function& function : bundle_.functions)
    verifyFunction(bundle_, function);
  const Summaries summaries = summarise(bundle_);
  const llvm::BitVector visible = findVisibleFields(bundle_.schema);
  for (const EntryPoint& entry : bundle_.entries)
    verifyAccess(bundle_, entry, summaries, visible);
  verifyQueries(bundle_, [&](FunctionId function) { return summaries[function].changesWorld; });
  scansToCopy_ = findScansToCopy(bundle_, summaries);
  for (const EntryPoint& entry : bundle_.entries)
    entryHashes.push_back(hashEntry(entry));
  for (const EntryId id : bundle_.entries.ids())
    if (bundle_.entries[id].onChooseCountry)
      welcomes.push_back(id);
  for (const std::string& name : bundle_.savedNames)
    nameHashes.push_back(hashText(name));
}

SharedBundle loadBundle(std::string_view bytes) {
  return std::make_shared<VerifiedBundle>(decodeBundle(bytes));
}

} // namespace bsm
