#include "frontend/project/model_reader.h"

#include "frontend/model/lookups.h"
#include "frontend/read/keyed_block.h"

namespace bsm {
namespace {

void readModifier(EntryReader in, Model& model, const Declaration& declaration) {
  in.declare(declaration.name, Symbol::Kind::Modifier);
  KeyedBlock keys(in, in.read(*declaration.node));
  const std::optional<Item> scope = keys.take("scope");
  Modifier modifier{declaration.name.str(), scope ? readTable(in, model, *scope) : kWorld};
  llvm::DenseSet<ModifierKeyId> given;
  for (const Item& item : keys.rest()) {
    in.declare(item.key, Symbol::Kind::ModifierKey);
    ModifierKeyId& key = model.modifierKeys[item.key];
    if (!key) {
      key = model.modifiers.keys.add(item.key.str());
      model.modifierKeyRanges.push_back(in.keyRange(item));
    }
    model.modifierKeyTables.insert({key, modifier.table});
    if (!given.insert(key).second)
      in.keyError(error::kDuplicate, item, "this modifier already gives `{}`", item.key);
    else if (const std::optional<Fixed> amount = in.number(item))
      modifier.amounts.push_back({key, *amount});
  }
  model.modifierNames[declaration.name] = model.modifiers.definitions.add(std::move(modifier));
}

} // namespace

void applyTableSizes(const Project& project, Model& model, Diagnostics& diagnostics) {
  for (const LintSettings::Threshold& size : project.tableSizes) {
    const TableId table = model.tables.lookup(size.name);
    if (table && table != kWorld) {
      model.schema.tables[table].rows = static_cast<uint64_t>(size.value);
      continue;
    }
    diagnostics.push_back(
        {&error::kManifest, size.range, formatted("there is no table `{}` to size", size.name)});
    suggestAmong(&diagnostics.back(), size.name, model.tables.keys());
  }
}

void ModelReader::read(const Definitions& definitions) {
  const llvm::DenseSet<TableId> sized = readSchema(*this);
  readSetup(*this);
  for (const TableId table : model.schema.tables.ids())
    if (!sized.contains(table))
      model.schema.tables[table].rows = model.setup.rowNames[table].size();
  applyTableSizes(project, model, diagnostics);
  for (const DefinitionId id : definitions.inLoadOrder)
    if (const Definition& definition = definitions[id]; definition.content == Content::Modifier)
      readModifier(readerOf(definition.declaration().file), model, definition.declaration());
}

EntryReader ModelReader::readerOf(FileId file) const {
  EntryReader in = store[file].reader(diagnostics);
  in.inspecting = inspecting;
  return in;
}

std::deque<EntryReader> ModelReader::readersOf(Content content) const {
  std::deque<EntryReader> readers;
  for (const ProjectFile& file : project.files)
    if (file.content == content)
      readers.push_back(readerOf(file.id));
  return readers;
}

} // namespace bsm
