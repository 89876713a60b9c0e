#include "runtime/bundle/verify_data.h"

#include "runtime/world/world.h"
#include "support/failure.h"

#include <llvm/ADT/STLExtras.h>

namespace bsm {
namespace {

void require(bool holds, std::string_view part, std::string_view name = {}) {
  if (!holds)
    refuseBundle(name.empty() ? formatted("{} is malformed", part)
                              : formatted("{} `{}` is malformed", part, name));
}

class DataVerifier {
public:
  explicit DataVerifier(const Bundle& bundle) : bundle_(bundle), schema_(bundle.schema) {}

  void run() const {
    verifySettings();
    verifySchema();
    verifySetup();
    verifySites();
    for (const TypedValue& constant : bundle_.constants)
      require(isValid(schema_, constant.type) && canHold(schema_, constant.type, constant.value),
              "a constant");
    for (const ModifierFields& modifier : bundle_.modifiers)
      require(isSound(modifier), "a modifier");
    verifyFunctions();
    for (const EntryPoint& entry : bundle_.entries)
      require(isSound(entry), "entry point", entry.name);
  }

private:
  bool belongsTo(FieldId field, TableId table) const {
    return schema_.fields.has(field) && schema_.fields[field].table == table;
  }
  /// With one cell for each row.
  bool isField(FieldId field, TableId table) const {
    return belongsTo(field, table) && !schema_.fields[field].key;
  }
  bool isNumber(FieldId field, TableId table) const {
    return isField(field, table) && schema_.fields[field].type.isNumeric();
  }

  void verifySettings() const {
    const Settings& settings = bundle_.settings;
    for (const LimitKey& key : kLimitKeys)
      require(settings.limits.*key.value <= key.most, "limit", key.name);
    require(settings.portionRows > 0, "portion_rows");
  }

  void verifySchema() const {
    require(!schema_.tables.empty(), "the schema");
    for (const Enum& type : schema_.enums)
      require(!type.values.empty(), "enum", type.name);
    for (const Field& field : schema_.fields)
      require(isSound(field), "field", field.name);
    for (const Collection& collection : schema_.collections)
      require(isSound(collection), "collection", collection.name);
    for (const TableId id : schema_.tables.ids()) {
      const Table& table = schema_.tables[id];
      require(llvm::all_of(table.fields, [&](FieldId field) { return belongsTo(field, id); }) &&
                  (!table.all || schema_.collections.has(table.all)) &&
                  (!table.population || isSound(*table.population, id)),
              "table", table.name);
    }
    require(schema_.playable ? isField(bundle_.human, schema_.playable) &&
                                   schema_.fields[bundle_.human].type.kind == Type::Kind::Bool
                             : !bundle_.human,
            "the playable table");
  }

  bool isSound(const Field& field) const {
    return schema_.tables.has(field.table) && isValid(schema_, field.type) &&
           (field.type.isLink() ? field.initial == 0 : canHold(schema_, field.type, field.initial)) &&
           (!field.key ||
            (isValid(schema_, *field.key) && (field.key->isLink() || field.key->kind == Type::Kind::Enum)));
  }

  bool isSound(const Collection& collection) const {
    if (!schema_.tables.has(collection.members))
      return false;
    switch (collection.kind) {
    case Collection::Kind::Table: return true;
    case Collection::Kind::List: return schema_.tables.has(collection.owner);
    case Collection::Kind::Linked:
      return isField(collection.link, collection.members) &&
             schema_.fields[collection.link].type == Type::link(collection.owner);
    }
    return false;
  }

  bool isSound(const Population& population, TableId table) const {
    const auto numeric = [&](FieldId field) { return isNumber(field, table); };
    return table != kWorld && numeric(population.size) && isField(population.place, table) &&
           schema_.fields[population.place].type.isLink() && llvm::all_of(population.sums, numeric) &&
           llvm::all_of(population.averages, numeric) &&
           llvm::all_of(population.traits, [&](FieldId field) { return isField(field, table); });
  }

  void verifySetup() const {
    const Setup& setup = bundle_.setup;
    require(setup.rowNames.size() == schema_.tables.size() && setup.rowNames[kWorld].size() == 1 &&
                setup.columns.size() == schema_.fields.size() &&
                setup.lists.size() == schema_.collections.size(),
            "the setup");
    for (const FieldId id : schema_.fields.ids()) {
      const Field& field = schema_.fields[id];
      const std::vector<int64_t>& cells = setup.columns[id];
      require((cells.empty() || (!field.key && cells.size() == setup.rowNames[field.table].size())) &&
                  llvm::all_of(cells, [&](int64_t cell) { return canHold(schema_, field.type, cell); }),
              "the setup of field", field.name);
    }
    for (const CollectionId id : schema_.collections.ids())
      require(setup.lists[id].empty() || schema_.collections[id].kind == Collection::Kind::List, "a list");
    verifyKeyedSetup();
  }

  void verifyKeyedSetup() const {
    const auto rowsOf = [&](TableId table) { return bundle_.setup.rowNames[table].size(); };
    if (keyedBytes(schema_, rowsOf) > bundle_.settings.limits.worldMb << 20)
      refuseBundle("the keyed fields of its setup take more than `world_mb`");
    for (const auto& [id, cells] : bundle_.setup.keyedCells) {
      require(schema_.fields.has(id) && schema_.fields[id].key, "the setup of a keyed field");
      const Field& field = schema_.fields[id];
      for (const auto& [row, key, value] : cells)
        require(
            row < rowsOf(field.table) && canHold(schema_, field.type, value) &&
                (field.key->isLink() ? key < rowsOf(field.key->table()) : canHold(schema_, *field.key, key)),
            "the setup of field", field.name);
    }
  }

  void verifyFunctions() const {
    std::vector<std::pair<uint32_t, uint32_t>> parts;
    for (const Function& function : bundle_.functions) {
      require(isSound(function), "function", function.name);
      parts.emplace_back(function.begin, function.end);
    }
    std::ranges::sort(parts);
    for (const WasmModule& module : bundle_.modules)
      require(module.package < bundle_.packages.size() && isField(module.stopped, kWorld) &&
                  schema_.fields[module.stopped].type.kind == Type::Kind::Bool,
              "a wasm module");
    uint32_t position = 0;
    for (const auto& [begin, end] : parts)
      require(std::exchange(position, end) == begin, "the code");
    require(position == bundle_.code.size(), "the code");
  }

  void verifySites() const {
    require(llvm::all_of(bundle_.sites, [&](Site site) { return site.file < bundle_.files.size(); }) &&
                bundle_.codeSites.size() == bundle_.code.size() &&
                llvm::all_of(bundle_.codeSites, [&](SiteId site) { return bundle_.sites.has(site); }),
            "a source position");
  }

  bool isSound(const ModifierFields& modifier) const {
    if (!schema_.fields.has(modifier.end))
      return false;
    const TableId table = schema_.fields[modifier.end].table;
    return isNumber(modifier.end, table) && (!modifier.multiplier || isNumber(modifier.multiplier, table)) &&
           llvm::all_of(modifier.amounts, [&](const auto& amount) { return isNumber(amount.sum, table); });
  }

  bool isRegisterType(Type type) const { return isValid(schema_, type) && registerType(type) == type; }

  bool isSound(const Function& function) const {
    const auto& registers = function.registers;
    const auto soundRegister = [&](const Function::RegisterInfo& each) {
      return isRegisterType(each.type) &&
             (!each.constant ||
              (bundle_.constants.has(each.constant) && bundle_.constants[each.constant].type == each.type));
    };
    return function.begin < function.end && function.end <= bundle_.code.size() &&
           isRegisterType(function.result) && registers.size() >= kParameterCount &&
           registers.size() <= UINT16_MAX && llvm::all_of(registers, soundRegister) &&
           !registers[kRoot].constant && !registers[kThis].constant && !registers[kPrev].constant;
  }

  /// Whether the runtime can start the function with a row of `scope` as root, and nothing else.
  bool startsOn(FunctionId function, TableId scope) const {
    return bundle_.functions.has(function) &&
           bundle_.functions[function].registers[kRoot].type == Type::link(scope);
  }

  /// The host checks the module itself, and each request against `reads` and `writes`.
  bool isSoundExport(const EntryPoint& entry) const {
    using enum EntryPoint::Kind;
    return entry.wasm->module < bundle_.modules.size() && !entry.body &&
           (llvm::is_contained({System, Hook, Command}, entry.kind) ||
            (entry.kind == Timer && entry.parameters.size() == 1));
  }

  bool isSound(const EntryPoint& entry) const {
    using Kind = EntryPoint::Kind;
    const auto optional = [&](FunctionId function) { return !function || startsOn(function, entry.scope); };
    const auto soundOption = [&](const EntryPoint::Option& option) {
      return startsOn(option.trigger, entry.scope) && startsOn(option.effect, entry.scope);
    };
    const auto soundParameter = [&](const EntryPoint::Parameter& parameter) {
      return parameter.name < bundle_.savedNames.size() && isValid(schema_, parameter.type);
    };
    const bool onWorld = entry.kind == Kind::Command || entry.kind == Kind::Hook;
    return entry.kind <= Kind::Condition && bundle_.sites.has(entry.site) &&
           schema_.tables.has(entry.scope) && (!onWorld || entry.scope == kWorld) &&
           (!entry.spread || (entry.offset < entry.every && (!entry.wasm || entry.scope == kWorld))) &&
           (entry.wasm ? isSoundExport(entry)
                       : entry.kind != Kind::Timer && startsOn(entry.body, entry.scope)) &&
           optional(entry.chooser) && optional(entry.trigger) &&
           (!entry.cooldown || isNumber(entry.cooldown, entry.scope)) &&
           (!entry.hasRun || isNumber(entry.hasRun, kWorld)) && llvm::all_of(entry.options, soundOption) &&
           llvm::all_of(entry.parameters, soundParameter) &&
           (!entry.control || (*entry.control < entry.parameters.size() &&
                               entry.parameters[*entry.control].type == Type::link(schema_.playable)));
  }

  const Bundle& bundle_;
  const Schema& schema_;
};

} // namespace

void refuseBundle(std::string_view fault) { throw Failure("the bundle is not valid: {}", fault); }

bool isValid(const Schema& schema, Type type) {
  switch (type.kind) {
  case Type::Kind::Number:
  case Type::Kind::Int:
  case Type::Kind::Bool: return type.index == 0;
  case Type::Kind::Enum: return schema.enums.has(type.enumId());
  case Type::Kind::Link: return schema.tables.has(type.table());
  }
  return false;
}

bool canHold(const Schema& schema, Type type, int64_t value) {
  if (type.kind == Type::Kind::Enum)
    return static_cast<uint64_t>(value) < schema.enums[type.enumId()].values.size();
  return type.kind != Type::Kind::Bool || value == 0 || value == 1;
}

void verifyData(const Bundle& bundle) { DataVerifier(bundle).run(); }

} // namespace bsm
