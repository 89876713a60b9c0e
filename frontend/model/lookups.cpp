#include "frontend/model/lookups.h"

#include <llvm/ADT/StringExtras.h>

namespace bsm {

TableId readTable(EntryReader& in, const Model& model, const Item& item) {
  in.expect(item, Symbol::Kind::Table);
  const std::optional<llvm::StringRef> name = in.word(item);
  const TableId table = name ? model.findTable(*name) : TableId();
  if (table)
    in.mention(*name, Symbol::Kind::Table);
  else if (name)
    suggestAmong(in.valueError(error::kUnknownName, item, "there is no table `{}`", *name), *name,
                 model.tables.keys());
  return table;
}

std::optional<Type> readType(EntryReader& in, const Model& model, const Item& item) {
  in.expect(item, Symbol::Kind::Table);
  const std::optional<llvm::StringRef> name = in.word(item);
  if (!name)
    return std::nullopt;
  const std::optional<Type> type = findType(model, *name);
  if (!type) {
    llvm::SmallVector<llvm::StringRef> names{"number", "int", "bool"};
    llvm::append_range(names, model.tables.keys());
    llvm::append_range(names, model.enums.keys());
    suggestAmong(in.valueError(error::kUnknownName, item,
                               "`{}` is not a type: `number`, `int`, `bool`, an enum or a table", *name),
                 *name, names);
  } else if (type->kind >= Type::Kind::Enum) {
    in.mention(*name, type->isLink() ? Symbol::Kind::Table : Symbol::Kind::Enum);
  }
  return type;
}

FieldId lookUpField(EntryReader& in, const Model& model, const Item& item, SourceRange range,
                    llvm::StringRef name, TableId table) {
  const FieldId field = model.findField(name, table);
  if (field) {
    in.mention(name, Symbol::Kind::Field, model.nameOf(table), model.schema.fields[field].type);
  } else if (model.faulty.contains(name)) {
    return field;
  } else if (!model.fieldsNamed(name).empty()) {
    reportWrongScope(in, model, item, range, name, ownersOf(model, name), table);
  } else {
    const auto nameOfField = [&](FieldId id) -> llvm::StringRef { return model.schema.fields[id].name; };
    suggestAmong(
        in.error(error::kUnknownName, item, range, "`{}` has no field `{}`", model.nameOf(table), name), name,
        llvm::map_range(model.schema.tables[table].fields, nameOfField));
  }
  return field;
}

void reportWrongScope(EntryReader& in, const Model& model, const Item& item, SourceRange range,
                      llvm::StringRef name, llvm::ArrayRef<TableId> owners, TableId table) {
  const auto names = llvm::map_range(owners, [&](TableId owner) { return model.nameOf(owner); });
  Diagnostic* error =
      in.error(error::kWrongScope, item, range, "`{}` is for `{}`, but the row here is of `{}`", name,
               llvm::join(names, "` or `"), model.nameOf(table));
  if (!error)
    return;
  if (llvm::is_contained(owners, kWorld))
    return error->notes.push_back({"reach the world first: `world = { ... }`"});
  for (const FieldId id : model.schema.tables[table].fields)
    if (const Field& link = model.schema.fields[id];
        link.type.isLink() && llvm::is_contained(owners, link.type.table()))
      return error->notes.push_back(
          {formatted("the link `{}` leads to {}", link.name, model.describe(link.type))});
}

llvm::SmallVector<TableId> ownersOf(const Model& model, llvm::StringRef name) {
  llvm::SmallVector<TableId> owners;
  for (const FieldId id : model.fieldsNamed(name))
    owners.push_back(model.schema.fields[id].table);
  for (const CollectionId id : model.collectionsNamed(name))
    if (const TableId owner = model.schema.collections[id].owner; owner && !llvm::is_contained(owners, owner))
      owners.push_back(owner);
  return owners;
}

} // namespace bsm
