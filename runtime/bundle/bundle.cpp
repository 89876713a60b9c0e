#include "runtime/bundle/bundle.h"

#include "runtime/bundle/mod_set.h"
#include "runtime/stable_hash.h"
#include "support/archive.h"

#include <llvm/Support/ErrorHandling.h>

namespace bsm {

// The bundle format. A change here needs a new kBundleFormat.version.

void transfer(auto& archive, Type& type) { archive(type.kind, type.index); }
void transfer(auto& archive, Enum& type) { archive(type.name, type.values); }
void transfer(auto& archive, Site& site) { archive(site.file, site.line, site.column); }
void transfer(auto& archive, TypedValue& value) { archive(value.type, value.value); }
void transfer(auto& archive, Function::RegisterInfo& each) { archive(each.type, each.constant); }
void transfer(auto& archive, Setup::KeyedCell& cell) { archive(cell.row, cell.key, cell.value); }
void transfer(auto& archive, Wording& wording) { archive(wording.key, wording.byLanguage); }
void transfer(auto& archive, ModifierFields::Amount& amount) { archive(amount.sum, amount.value); }
void transfer(auto& archive, EntryPoint::Parameter& parameter) { archive(parameter.name, parameter.type); }

void transfer(auto& archive, Field& field) {
  archive(field.name, field.table, field.type);
  archive.since(2, field.initial, field.key, field.isWrittenByEngine);
}

void transfer(auto& archive, Setup& setup) {
  archive(setup.rowNames, setup.columns, setup.lists);
  archive.since(2, setup.keyedCells);
}

void transfer(auto& archive, ModifierFields& modifier) {
  archive(modifier.end, modifier.amounts);
  archive.since(2, modifier.multiplier);
}

void transfer(auto& archive, EntryPoint::Option& option) {
  archive(option.name, option.trigger, option.effect);
  archive.since(2, option.text, option.traced);
}

void transfer(auto& archive, TracePoint& point) {
  archive(point.role, point.site, point.text, point.desc, point.sum);
}

void transfer(auto& archive, Instruction& instruction) {
  archive(instruction.op, instruction.a, instruction.b, instruction.c, instruction.x, instruction.y);
}

void transfer(auto& archive, Collection& collection) {
  archive(collection.name, collection.kind, collection.owner, collection.members, collection.link);
}

void transfer(auto& archive, Population& population) {
  archive(population.size, population.place, population.traits, population.sums, population.averages);
}

void transfer(auto& archive, Table& table) {
  archive(table.name, table.rows, table.fields, table.all, table.population);
  archive.since(2, table.isDefinition);
}

void transfer(auto& archive, Schema& schema) {
  archive(schema.enums, schema.tables, schema.fields, schema.collections, schema.playable);
}

void transfer(auto& archive, Settings& settings) {
  archive(settings.name, settings.version, settings.limits, settings.portionRows, settings.stepTargetMs);
}

void transfer(auto& archive, Function& function) {
  archive(function.name, function.begin, function.end, function.result, function.registers);
}

void transfer(auto& archive, WasmModule& module) { archive(module.package, module.stopped, module.binary); }
void transfer(auto& archive, WasmExport& wasm) { archive(wasm.module, wasm.name, wasm.reads, wasm.writes); }

void transfer(auto& archive, EntryPoint& entry) {
  archive(entry.kind, entry.name, entry.site, entry.scope, entry.every, entry.offset, entry.onStart,
          entry.body);
  archive(entry.cooldown, entry.hasRun, entry.timeout, entry.options, entry.chooser);
  archive(entry.trigger, entry.parameters, entry.control, entry.observers, entry.wasm);
  archive.since(2, entry.spread, entry.onMigrate, entry.onChooseCountry, entry.title, entry.desc,
                entry.traced);
}

void transfer(auto& archive, Bundle& bundle) {
  archive(bundle.settings, bundle.packages, bundle.schema, bundle.human, bundle.modifiers);
  archive(bundle.entries, bundle.functions, bundle.code, bundle.constants, bundle.savedNames, bundle.texts);
  archive(bundle.codeSites, bundle.sites, bundle.files, bundle.modules, bundle.setup);
  archive.since(2, bundle.languages, bundle.wordings, bundle.tracePoints);
}

std::string encodeBundle(const Bundle& bundle) {
  return seal(kBundleFormat, ArchiveWriter::encode(bundle, namedLimitsOf(bundle.settings.limits)));
}

Bundle decodeBundle(std::string_view bytes) {
  Bundle bundle;
  ArchiveReader reader(kBundleFormat, bytes);
  reader(bundle);
  bundle.format = reader.version();
  NamedLimits limits;
  reader.finish(limits);
  if (!setNamedLimits(bundle.settings.limits, limits))
    reader.fail();
  return bundle;
}

std::string_view nameOf(EntryPoint::Kind kind) {
  switch (kind) {
  case EntryPoint::Kind::Event: return "event";
  case EntryPoint::Kind::Action: return "action";
  case EntryPoint::Kind::Command: return "command";
  case EntryPoint::Kind::System: return "system";
  case EntryPoint::Kind::Hook: return "hook";
  case EntryPoint::Kind::Timer: return "timer";
  case EntryPoint::Kind::Probe: return "probe";
  case EntryPoint::Kind::Formula: return "formula";
  case EntryPoint::Kind::Condition: return "condition";
  }
  llvm_unreachable("not a kind of entry point");
}

uint64_t hashEntry(const EntryPoint& entry) {
  return stableHash(hashText(nameOf(entry.kind)), hashText(entry.name));
}

std::string qualifiedName(const Schema& schema, FieldId field) {
  return schema.tables[schema.fields[field].table].name + '.' + schema.fields[field].name;
}

std::string qualifiedName(const Schema& schema, CollectionId collection) {
  return schema.tables[schema.collections[collection].owner].name + '.' + schema.collections[collection].name;
}

static std::string_view nameInside(llvm::StringRef hidden) {
  hidden.consume_back(")");
  return hidden.substr(std::string_view("(modifier ").size());
}

std::string_view modifierName(const Bundle& bundle, size_t modifier) {
  return nameInside(bundle.schema.fields[bundle.modifiers[modifier].end].name);
}

std::string_view modifierKeyName(const Bundle& bundle, FieldId sum) {
  return nameInside(bundle.schema.fields[sum].name);
}

std::vector<CollectionId> listsOf(const Schema& schema) {
  std::vector<CollectionId> lists;
  for (const CollectionId id : schema.collections.ids())
    if (schema.collections[id].kind == Collection::Kind::List)
      lists.push_back(id);
  return lists;
}

} // namespace bsm
