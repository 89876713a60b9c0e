#include "runtime/wasm/host/names.h"

namespace bsm::wasm {

Names::Names(GameState& state)
    : timers(state.bundle.modules.size()), visible(state.bundle.schema.fields.size()), state_(state) {
  const Bundle& bundle = state.bundle;
  const Schema& schema = bundle.schema;
  for (const TableId table : schema.tables.ids()) {
    tables[schema.tables[table].name] = table;
    for (const FieldId field : schema.tables[table].fields) {
      fields[qualifiedName(schema, field)] = field;
      visible[field.index] = true;
    }
  }
  for (const CollectionId id : schema.collections.ids())
    if (schema.collections[id].kind != Collection::Kind::Table)
      collections[qualifiedName(schema, id)] = id;
  for (const Enum& type : schema.enums) {
    auto& positions = enumValues.emplace_back();
    for (size_t position = 0; position < type.values.size(); ++position)
      positions.try_emplace(type.values[position], position);
  }
  for (const EntryId id : bundle.entries.ids()) {
    const EntryPoint& entry = bundle.entries[id];
    if (entry.kind == EntryPoint::Kind::Action)
      actions[entry.name] = id;
    else if (entry.kind == EntryPoint::Kind::Timer)
      timers[entry.wasm->module][entry.wasm->name] = id;
  }
}

Slot Names::findRow(TableId table, std::string_view id) const {
  const std::scoped_lock lock(findingRow_);
  return state_.findRow(table, id);
}

} // namespace bsm::wasm
