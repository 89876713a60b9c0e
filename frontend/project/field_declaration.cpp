#include "frontend/project/field_declaration.h"

#include "frontend/model/cell_reader.h"
#include "frontend/model/lookups.h"
#include "frontend/read/keyed_block.h"

namespace bsm {
namespace {

std::optional<Type> readKeyType(EntryReader& in, const Model& model, const Item& item) {
  const std::optional<Type> type = readType(in, model, item);
  if (!type || type->kind == Type::Kind::Enum || (type->isLink() && type->table() != kWorld))
    return type;
  in.valueError(error::kWrongType, item, "`per` takes an enum or a table, not `{}`", item.value);
  return std::nullopt;
}

std::optional<int64_t> readDefault(EntryReader& in, const Model& model, const Item& item, Type type) {
  if (!type.isLink())
    return CellReader(model).value(in, item, type);
  if (!item.value.equals_insensitive("none"))
    in.valueError(error::kWrongType, item, "a link always starts empty; give its rows in the setup");
  return std::nullopt;
}

bool readsAsEngine(EntryReader& in, const Item& writer) {
  const bool isEngine = writer.value.equals_insensitive("engine");
  if (in.word(writer) && !isEngine)
    if (Diagnostic* error = in.valueError(error::kUnknownName, writer, "the only `writer` is `engine`"))
      error->notes.push_back({"leave it out for a field that scripts write"});
  return isEngine;
}

} // namespace

std::optional<FieldDeclaration> readFieldDeclaration(EntryReader& in, const Model& model, const Item& item) {
  if (!item.isBlock()) {
    const std::optional<Type> type = readType(in, model, item);
    return type ? std::optional(FieldDeclaration{*type}) : std::nullopt;
  }
  KeyedBlock keys(in, item);
  const std::optional<Item> named = keys.require("type");
  const std::optional<Item> initial = keys.take("default");
  const std::optional<Item> per = keys.take("per");
  const std::optional<Item> writer = keys.take("writer");
  keys.rejectRest();

  const std::optional<Type> type = named ? readType(in, model, *named) : std::nullopt;
  const std::optional<Type> key = per ? readKeyType(in, model, *per) : std::nullopt;
  if (!type || (per && !key) || !keys.rest().empty())
    return std::nullopt;
  return FieldDeclaration{*type, key, initial ? readDefault(in, model, *initial, *type) : std::nullopt,
                          writer && readsAsEngine(in, *writer)};
}

} // namespace bsm
