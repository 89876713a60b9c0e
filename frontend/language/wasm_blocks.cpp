#include "frontend/language/wasm_blocks.h"

#include "frontend/language/entry_keys.h"
#include "frontend/model/lookups.h"
#include "support/failure.h"
#include "support/files.h"

#include <llvm/Support/FileSystem.h>

namespace bsm {
namespace {

using Export = WasmBlock::Export;

constexpr std::pair<Export::Kind, llvm::StringRef> kExportKeys[] = {{Export::Kind::System, "system"},
                                                                    {Export::Kind::Hook, "hook"},
                                                                    {Export::Kind::Command, "command"},
                                                                    {Export::Kind::Timer, "timer"}};

std::string readModule(const std::string& root, const std::string& path) {
  if (!isInside(root, path))
    throw Failure("a module must be inside its mod's folder");
  if (llvm::sys::fs::exists(path) && !llvm::sys::fs::is_regular_file(path))
    throw Failure("{} is not a file", displayPath(path));
  const auto buffer = readFile(path, kMaxWasmBytes);
  if (!buffer)
    throw Failure("{} is larger than the limit of {} MB", displayPath(path), kMaxWasmBytes >> 20);
  return buffer->getBuffer().str();
}

class ModReader {
public:
  ModReader(const CheckContext& context, uint32_t package, Diagnostics& diagnostics)
      : context_(context), package_(package), mod_(context.project.packages[package]),
        in_(context.store[mod_.manifest].reader(diagnostics)) {
    in_.onlyKind = &error::kWasm;
    in_.muted = !context.store[mod_.manifest].syntaxErrors.empty();
  }

  void read(std::vector<WasmBlock>& blocks) {
    for (const SyntaxNode& node : in_.tree().root().children())
      if (llvm::StringRef(in_.tree().key(node)).equals_insensitive("wasm"))
        readBlock(in_.read(node), blocks);
  }

private:
  void readBlock(const Item& item, std::vector<WasmBlock>& blocks) {
    KeyedBlock keys(in_, item);
    WasmBlock block{.package = package_};
    const std::optional<Item> file = keys.require("file");
    for (const auto& [kind, key] : kExportKeys)
      for (const Item& entry : keys.takeAll(key))
        if (std::optional<Export> found = readExport(kind, entry))
          block.exports.push_back(std::move(*found));
    keys.rejectRest();
    if (file && readFileOf(*file, block))
      blocks.push_back(std::move(block));
  }

  bool readFileOf(const Item& item, WasmBlock& block) {
    const std::optional<std::string> file = in_.text(item);
    if (!file)
      return false;
    block.file = *file;
    block.path = resolvePath(mod_.root, *file);
    block.range = in_.valueRange(item);
    block.isText = llvm::StringRef(*file).ends_with_insensitive(".wat");
    try {
      if (!block.isText && !llvm::StringRef(*file).ends_with_insensitive(".wasm"))
        throw Failure("a module's name must end in .wasm or .wat");
      block.bytes = readModule(mod_.root, block.path);
      if (block.isText && !block.bytes.starts_with(std::string_view("\0asm", 4)))
        block.bytes = plainText(block.path, block.bytes);
      return true;
    } catch (const Failure& failure) {
      in_.valueError(error::kWasm, item, "{}", failure.what());
      return false;
    }
  }

  std::optional<Export> readExport(Export::Kind kind, const Item& item) {
    KeyedBlock keys(in_, item);
    Export entry{.kind = kind};
    const std::optional<Item> function = keys.require("export");
    std::optional<Item> name;
    if (kind == Export::Kind::Command) {
      name = keys.take("name");
      readCommand(keys, entry);
    } else if (const auto scope = kind == Export::Kind::Hook ? std::nullopt : keys.take("scope")) {
      entry.scope = readTable(in_, context_.model, *scope);
    }
    if (kind == Export::Kind::System || kind == Export::Kind::Hook) {
      const Schedule schedule = readSchedule(in_, keys, /*daily=*/true);
      entry.every = schedule.every;
      entry.offset = schedule.offset;
    }
    if (kind == Export::Kind::System) {
      entry.reads = readFields(keys.words("reads"), {});
      entry.writes = readFields(keys.words("writes"), entry.scope);
    }
    keys.rejectRest();

    const std::optional<std::string> text = function ? in_.text(*function) : std::nullopt;
    if (!text)
      return std::nullopt;
    entry.function = *text;
    entry.range = in_.valueRange(*function);
    giveName(entry, name.value_or(*function));
    return entry;
  }

  void readCommand(KeyedBlock& keys, Export& entry) {
    const CommandKeys command = readCommandKeys(in_, context_.model, keys);
    for (const auto& [name, range, type] : command.parameters)
      entry.parameters.push_back({name.str(), type.value_or(Type{})});
    entry.control = command.control;
    entry.observers = command.observers;
  }

  /// With `only`, each must be a field of that table.
  std::vector<FieldId> readFields(const Items& items, TableId only) {
    const Model& model = context_.model;
    std::vector<FieldId> fields;
    for (const Item& item : items) {
      const auto [tableName, fieldName] = item.value.split('.');
      const TableId table = model.findTable(tableName);
      if (fieldName.empty())
        in_.valueError(error::kWasm, item, "write a field with its table, as in `pop.size`");
      else if (!table)
        suggestField(in_.valueError(error::kWasm, item, "there is no table `{}`", tableName), item.value);
      else if (const FieldId field = model.findField(fieldName, table);
               field && only && model.schema.fields[field].isWrittenByEngine)
        in_.valueError(error::kWasm, item, "only the engine writes `{}`", item.value);
      else if (field && (!only || table == only))
        fields.push_back(field);
      else if (field)
        in_.valueError(error::kWasm, item, "a system of `{}` can write only that table's fields",
                       model.nameOf(only));
      else if (!model.faulty.contains(fieldName))
        suggestField(in_.valueError(error::kWasm, item, "`{}` has no field `{}`", tableName, fieldName),
                     item.value);
    }
    return fields;
  }

  void suggestField(Diagnostic* error, llvm::StringRef written) const {
    std::vector<std::string> names;
    for (const Field& field : context_.model.schema.fields)
      names.push_back(formatted("{}.{}", context_.model.nameOf(field.table), field.name));
    suggestAmong(error, written, names);
  }

  /// Random draws follow from an entry's name, so an export that is scheduled twice gets two.
  void giveName(Export& entry, const Item& item) {
    const bool isCommand = entry.kind == Export::Kind::Command;
    entry.name = isCommand ? in_.word(item).value_or("").str() : mod_.name + ':' + entry.function;
    const unsigned uses = ++uses_[{entry.kind, entry.name}];
    if (isCommand && isBuiltInCommand(entry.name))
      in_.valueError(error::kWasm, item, "`{}` is a built-in command", entry.name);
    else if (isCommand && (uses > 1 || hasScriptCommand(entry.name)))
      in_.valueError(error::kWasm, item, "this mod already has a command `{}`", entry.name);
    else if (entry.kind == Export::Kind::Timer && uses > 1)
      in_.valueError(error::kWasm, item, "this mod already has a timer `{}`", entry.function);
    else if (uses > 1)
      entry.name += formatted("#{}", uses);
  }

  bool hasScriptCommand(std::string_view name) const {
    return llvm::any_of(context_.program.entries, [&](RuleId id) {
      const Rule& rule = context_.program.rule(id);
      return rule.kind == RuleKind::Command && rule.name == name &&
             context_.store.sources[rule.range.file].package == package_;
    });
  }

  const CheckContext& context_;
  uint32_t package_;
  const Package& mod_;
  EntryReader in_;
  std::map<std::pair<Export::Kind, std::string>, unsigned> uses_;
};

} // namespace

std::vector<WasmBlock> readWasmBlocks(const CheckContext& context, Diagnostics& diagnostics) {
  std::vector<WasmBlock> blocks;
  for (uint32_t package = 1; package < context.project.packages.size(); ++package)
    ModReader(context, package, diagnostics).read(blocks);
  return blocks;
}

} // namespace bsm
