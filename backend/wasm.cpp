#include "backend/wasm.h"

#include "backend/bundle_builder.h"
#include "frontend/errors.h"
#include "runtime/wasm/module.h"
#include "support/failure.h"
#include "support/suggest.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/Support/BLAKE3.h>

namespace bsm {
namespace {

using Export = WasmBlock::Export;

wasm::Module readModule(const WasmBlock& block) try {
  return block.isText ? wasm::Module::fromText(block.bytes) : wasm::Module::fromBinary(block.bytes);
} catch (const Failure& failure) {
  throw Failure("cannot load `{}`: {}", block.file, failure.what());
}

void checkExport(const wasm::Module& module, const Export& entry, Diagnostics& diagnostics) try {
  module.requireEntry(entry.function);
} catch (const Failure& failure) {
  Suggester suggester(entry.function);
  for (const std::string& name : module.exportedFunctions())
    suggester.offer(name);
  diagnostics.push_back({&error::kWasm, entry.range, failure.what()});
  if (suggester.best() != entry.function)
    diagnostics.back().suggestion = suggester.best();
}

EntryPoint::Kind kindOf(Export::Kind kind) {
  switch (kind) {
  case Export::Kind::System: return EntryPoint::Kind::System;
  case Export::Kind::Hook: return EntryPoint::Kind::Hook;
  case Export::Kind::Command: return EntryPoint::Kind::Command;
  case Export::Kind::Timer: return EntryPoint::Kind::Timer;
  }
  llvm_unreachable("not a kind of export");
}

class WasmAdder {
public:
  WasmAdder(BundleBuilder& builder, const Sources& sources) : builder_(builder), bundle_(builder.bundle) {
    for (const RuleId id : builder.program.entries)
      if (const Rule& rule = builder.program.rule(id); rule.kind == RuleKind::Command)
        commands_[rule.name] = {builder.entryOf.at(id), sources[rule.range.file].package};
  }

  void add(const WasmBlock& block) {
    ContentDigest& mod = bundle_.packages[block.package];
    const bool isFirstOfMod = bundle_.modules.empty() || bundle_.modules.back().package != block.package;
    const FieldId stopped = isFirstOfMod
                                ? builder_.addField(kWorld, "(stopped " + mod.name + ')', {Type::Kind::Bool})
                                : bundle_.modules.back().stopped;
    // In its encoded form, a module's digest does not change with comments, line ends or debug information.
    std::string binary = readModule(block).encode();
    llvm::BLAKE3 hasher;
    hasher.update(mod.digest);
    hasher.update(binary);
    mod.digest = hasher.final<sizeof(Digest)>();
    bundle_.modules.push_back({block.package, stopped, std::move(binary)});

    for (const Export& source : block.exports) {
      if (source.kind == Export::Kind::Command)
        addCommand(source, block.package);
      else
        bundle_.entries.add(entryFor(source));
    }
  }

private:
  struct Command {
    EntryId entry;
    uint32_t package = 0;
  };

  /// Of two commands with one name, the later mod's stands, whichever is a script.
  void addCommand(const Export& source, uint32_t package) {
    Command& command = commands_[source.name];
    if (!command.entry)
      command = {bundle_.entries.add(entryFor(source)), package};
    else if (command.package < package)
      bundle_.entries[command.entry] = entryFor(source);
  }

  EntryPoint entryFor(const Export& source) {
    EntryPoint entry{.kind = kindOf(source.kind),
                     .name = source.name,
                     .site = builder_.site(source.range),
                     .scope = source.scope,
                     .every = source.every,
                     .offset = source.offset,
                     .control = source.control,
                     .observers = source.observers};
    entry.wasm = {static_cast<uint32_t>(bundle_.modules.size() - 1), source.function, source.reads,
                  source.writes};
    for (const auto& [name, type] : source.parameters)
      entry.parameters.push_back({savedName(name), type});
    if (source.kind == Export::Kind::Timer)
      entry.parameters.push_back({savedName("value"), Type{}});
    return entry;
  }

  uint32_t savedName(const std::string& name) {
    const size_t position = llvm::find(bundle_.savedNames, name) - bundle_.savedNames.begin();
    if (position == bundle_.savedNames.size())
      bundle_.savedNames.push_back(name);
    return position;
  }

  BundleBuilder& builder_;
  Bundle& bundle_;
  llvm::StringMap<Command> commands_;
};

} // namespace

Diagnostics checkWasm(const Program& program) {
  Diagnostics diagnostics;
  for (const WasmBlock& block : program.wasm) {
    try {
      const wasm::Module module = readModule(block);
      for (const Export& entry : block.exports)
        checkExport(module, entry, diagnostics);
    } catch (const Failure& failure) {
      diagnostics.push_back({&error::kWasm, block.range, failure.what()});
    }
  }
  return diagnostics;
}

void addWasm(BundleBuilder& builder, const Sources& sources) {
  WasmAdder adder(builder, sources);
  for (const WasmBlock& block : builder.program.wasm)
    adder.add(block);
}

} // namespace bsm
