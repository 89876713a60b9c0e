#include "cli/commands/command.h"
#include "cli/run/open_game.h"
#include "runtime/bundle/disassemble.h"
#include "runtime/bundle/mod_set.h"
#include "support/format.h"
#include "support/text.h"

#include <llvm/ADT/StringExtras.h>

namespace bsm {
namespace {

void printLine(const std::string& line) { llvm::outs() << llvm::StringRef(printable(line)).rtrim() << '\n'; }

void printModSet(const Bundle& bundle) {
  llvm::outs() << "\nmod set " << ModSet::of(bundle).digest() << '\n';
  for (const auto& [name, digest] : bundle.packages)
    printLine(formatted("  {:<16} {}", name, llvm::toHex(digest, /*LowerCase=*/true)));
  llvm::outs() << "\nlimits\n";
  for (const LimitKey& key : kLimitKeys)
    printLine(formatted("  {:<16} {}", key.name, bundle.settings.limits.*key.value));
  printLine(formatted("  {:<16} {}", "portion_rows", bundle.settings.portionRows));
}

void printTables(const Bundle& bundle) {
  llvm::outs() << "\ntables\n";
  for (const TableId id : bundle.schema.tables.ids()) {
    const Table& table = bundle.schema.tables[id];
    std::string fields;
    for (const FieldId field : table.fields)
      fields += ' ' + bundle.schema.fields[field].name;
    printLine(
        formatted("  {:<16} rows: {}  fields:{}", table.name, bundle.setup.rowNames[id].size(), fields));
  }
}

void printEntries(const Bundle& bundle) {
  llvm::outs() << "\nentry points\n";
  for (const EntryPoint& entry : bundle.entries) {
    std::string line =
        formatted("  {:<8} {} on {}", nameOf(entry.kind), entry.name, bundle.schema.tables[entry.scope].name);
    if (entry.onStart)
      line += ", on start";
    if (entry.every != 0)
      line += formatted(", every {}", entry.every);
    if (entry.offset != 0)
      line += formatted(", offset {}", entry.offset);
    if (entry.wasm)
      line += formatted(", export {} of wasm module {}", entry.wasm->name, entry.wasm->module);
    printLine(line);
  }
  if (!bundle.modules.empty())
    llvm::outs() << "\nwasm modules\n";
  for (const auto& [index, module] : llvm::enumerate(bundle.modules))
    printLine(formatted("  {:<8} {} bytes, of {}", index, module.binary.size(),
                        bundle.packages[module.package].name));
}

} // namespace

CommandBody inspectCommand(CLI::App& command) {
  const auto path = std::make_shared<std::string>();
  command.description("Verify a bundle, and show its mod set, contents and bytecode");
  command.footer("Examples:\n"
                 "  bsm inspect game.bsmb | less");
  command.add_option("BUNDLE", *path, "A file that `bsm build` wrote")->type_name("")->required();
  return [path] {
    const SharedBundle bundle = openBundle(*path);
    printLine((*bundle)->settings.name + ' ' + (*bundle)->settings.version);
    printModSet(**bundle);
    printTables(**bundle);
    printEntries(**bundle);
    disassemble(*bundle, llvm::outs());
    return ExitCode::Done;
  };
}

} // namespace bsm
