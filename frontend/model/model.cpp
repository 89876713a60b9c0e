#include "frontend/model/model.h"

#include "support/format.h"

namespace bsm {
namespace {

template <typename Id>
llvm::ArrayRef<Id> allNamed(const llvm::StringMap<llvm::SmallVector<Id, 1>>& index, llvm::StringRef name) {
  const auto found = index.find(name);
  return found == index.end() ? llvm::ArrayRef<Id>() : found->second;
}

} // namespace

Model::Model(Program& program, Vocabulary vocabulary)
    : schema(program.schema), keyedFields(program.keyedFields), setup(program.setup),
      modifiers(program.modifiers), vocabulary(std::move(vocabulary)) {
  schema.tables[addTable("world")].rows = 1;
}

TableId Model::addTable(llvm::StringRef name) {
  rows.emplace_back();
  return tables[name] = schema.tables.add({name.str()});
}

EnumId Model::addEnum(llvm::StringRef name) {
  enumValues.emplace_back();
  return enums[name] = schema.enums.add({name.str()});
}

FieldId Model::addField(Field field) {
  const FieldId id(schema.fields.size());
  if (field.table)
    schema.tables[field.table].fields.push_back(id);
  fields_[field.name].push_back(id);
  fieldFilter_.add(fingerprintOf(field.name));
  return schema.fields.add(std::move(field));
}

CollectionId Model::addCollection(Collection collection) {
  const CollectionId id(schema.collections.size());
  if (collection.kind == Collection::Kind::Table && !schema.tables[collection.members].all)
    schema.tables[collection.members].all = id;
  collections_[collection.name].push_back(id);
  return schema.collections.add(std::move(collection));
}

TableId Model::findTable(llvm::StringRef name) const {
  return name.equals_insensitive("world") ? kWorld : tables.lookup(name);
}

llvm::ArrayRef<FieldId> Model::fieldsNamed(SoughtName name) const {
  return fieldFilter_.mayHold(name.fingerprint) ? allNamed(fields_, name.text) : llvm::ArrayRef<FieldId>();
}

llvm::ArrayRef<CollectionId> Model::collectionsNamed(llvm::StringRef name) const {
  return allNamed(collections_, name);
}

FieldId Model::findField(llvm::StringRef name, TableId table) const {
  for (const FieldId id : fieldsNamed(name))
    if (const TableId owner = schema.fields[id].table; !owner || owner == table)
      return id;
  return {};
}

CollectionId Model::findCollection(llvm::StringRef name, TableId table) const {
  for (const CollectionId id : collectionsNamed(name))
    if (const TableId owner = schema.collections[id].owner; !owner || owner == table)
      return id;
  return {};
}

llvm::StringRef Model::nameOf(Type type) const {
  switch (type.kind) {
  case Type::Kind::Number: return "number";
  case Type::Kind::Int: return "int";
  case Type::Kind::Bool: return "bool";
  case Type::Kind::Enum: return schema.enums[type.enumId()].name;
  case Type::Kind::Link: break;
  }
  return nameOf(type.table());
}

std::string Model::describe(Type type) const {
  switch (type.kind) {
  case Type::Kind::Number: return "a number";
  case Type::Kind::Int: return "an int";
  case Type::Kind::Bool: return "`yes` or `no`";
  case Type::Kind::Enum: return formatted("a value of `{}`", schema.enums[type.enumId()].name);
  case Type::Kind::Link: break;
  }
  return type.table() ? formatted("a row of `{}`", schema.tables[type.table()].name) : "a row";
}

std::optional<Type> findType(const Model& model, llvm::StringRef name) {
  if (name.equals_insensitive("number"))
    return Type{Type::Kind::Number};
  if (name.equals_insensitive("int"))
    return Type{Type::Kind::Int};
  if (name.equals_insensitive("bool"))
    return Type{Type::Kind::Bool};
  if (const EnumId id = model.enums.lookup(name))
    return Type::enumeration(id);
  if (const TableId table = model.findTable(name))
    return Type::link(table);
  return std::nullopt;
}

} // namespace bsm
