#include "cli/commands/command.h"
#include "cli/diagnostics/render.h"
#include "cli/project_options.h"
#include "cli/run/open_game.h"
#include "frontend/rules/rule_text.h"
#include "frontend/workspace.h"
#include "runtime/bundle/disassemble.h"
#include "runtime/bundle/mod_set.h"
#include "support/failure.h"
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

ExitCode printBundle(const std::string& path) {
  const SharedBundle bundle = openBundle(path);
  printLine((*bundle)->settings.name + ' ' + (*bundle)->settings.version);
  printModSet(**bundle);
  printTables(**bundle);
  printEntries(**bundle);
  disassemble(*bundle, llvm::outs());
  return ExitCode::Done;
}

struct InspectOptions {
  ProjectOptions project;
  bool rules = false;
  std::string name;
};

ExitCode printRules(const InspectOptions& options) {
  const Workspace& workspace = checkUntilExit(options.project);
  const Program& program = workspace.program();
  const RuleText text(program);
  Places places(workspace.sources());
  bool any = false;
  for (const RuleId id : program.allRules()) {
    const Rule& rule = program.rule(id);
    if (options.name.empty() ? workspace.sources()[rule.range.file].reported : rule.name == options.name)
      llvm::outs() << (std::exchange(any, true) ? "\n# " : "# ") << printable(places.label(rule.range))
                   << '\n'
                   << text.of(id);
  }
  llvm::outs().flush();
  if (!any && !options.name.empty())
    throw Failure("no rule is called `{}`", options.name);
  if (workspace.diagnostics().empty())
    return ExitCode::Done;
  llvm::errs() << "bsm: `bsm check` reports errors, so parts of these rules may be missing or `unknown`\n";
  return ExitCode::ContentAtFault;
}

} // namespace

CommandBody inspectCommand(CLI::App& command) {
  command.description("Show a bundle's mod set, contents and bytecode, or a project's typed rules");
  command.footer(R"(Examples:
  bsm inspect game.bsmb | less
  bsm inspect --rules --name growth         what the checker made of one definition
  bsm inspect --rules my_mod --game hoi4    what the cost model sees of a mod)");
  const auto options = std::make_shared<InspectOptions>();
  addProjectOptions(command, options->project);
  CLI::Option* path = command.get_option("PATH")->description(
      "A file that `bsm build` wrote. With --rules, a game or a mod (default: this folder)");
  CLI::Option* rules = command.add_flag("--rules", options->rules, "Show the typed rules of a game or a mod");
  command.add_option("--name", options->name, "Show only the rules of this name")->type_name("NAME");
  addGameOptions(command, options->project);
  for (CLI::Option* option : command.get_options())
    if (option != path && option != rules && option != command.get_help_ptr())
      option->needs(rules);
  return [options, path] {
    if (options->rules)
      return printRules(*options);
    if (path->empty())
      throw CLI::RequiredError("A bundle, or --rules,");
    return printBundle(options->project.path);
  };
}

} // namespace bsm
