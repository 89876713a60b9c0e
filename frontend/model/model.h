#pragma once

#include "frontend/model/vocabulary.h"
#include "frontend/rules/program.h"
#include "support/model/mod_set.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringSet.h>

#include <map>

namespace bsm {

/// A table may have millions of names, which are then freed all at once.
struct NamePositions : llvm::StringMap<uint32_t, llvm::BumpPtrAllocator> {
  NamePositions() = default;
  NamePositions(NamePositions&&) noexcept = default;
};

/// Builds a program's schema, setup and modifiers, and finds their parts by name.
class Model {
public:
  /// Starts the program's schema with the world.
  Model(Program& program, Vocabulary vocabulary);

  TableId addTable(llvm::StringRef name);
  EnumId addEnum(llvm::StringRef name);
  FieldId addField(Field field);
  CollectionId addCollection(Collection collection);

  /// `world` is found in any letter case.
  TableId findTable(llvm::StringRef name) const;
  /// Those of every table.
  llvm::ArrayRef<FieldId> fieldsNamed(SoughtName name) const;
  llvm::ArrayRef<CollectionId> collectionsNamed(llvm::StringRef name) const;
  /// One that belongs to `table`, or to no table in particular.
  FieldId findField(llvm::StringRef name, TableId table) const;
  CollectionId findCollection(llvm::StringRef name, TableId table) const;

  /// Empty for none.
  llvm::StringRef nameOf(TableId table) const {
    return table ? llvm::StringRef(schema.tables[table].name) : "";
  }
  /// As the schema writes it: "int", "country". Empty for a row of an unknown table.
  llvm::StringRef nameOf(Type type) const;
  /// "a number", "a country".
  std::string describe(Type type) const;

  Schema& schema;
  std::map<FieldId, SourceRange>& keyedFields;
  Setup& setup;
  Modifiers& modifiers;
  Vocabulary vocabulary;

  llvm::StringMap<TableId> tables;
  llvm::StringMap<EnumId> enums;
  IdVector<EnumId, NamePositions> enumValues;
  IdVector<TableId, NamePositions> rows;
  llvm::StringMap<ModifierId> modifierNames;
  llvm::StringMap<ModifierKeyId> modifierKeys;
  /// The tables whose modifiers have each key.
  llvm::DenseSet<std::pair<ModifierKeyId, TableId>> modifierKeyTables;
  /// Where each key is first given.
  IdVector<ModifierKeyId, SourceRange> modifierKeyRanges;
  /// Of what each sheet of the setup gives, however it is laid out.
  std::map<FileId, Digest> sheetDigests;
  /// Fields and collections whose declaration has an error. Their uses are not reported as well.
  llvm::StringSet<> faulty;

private:
  NameFilter<1024> fieldFilter_;
  llvm::StringMap<llvm::SmallVector<FieldId, 1>> fields_;
  llvm::StringMap<llvm::SmallVector<CollectionId, 1>> collections_;
};

/// `number`, `int`, `bool`, or the name of an enum or a table.
std::optional<Type> findType(const Model& model, llvm::StringRef name);

/// Ints are numbers, except in a field.
inline Type valueType(Type type) { return type.isNumeric() ? Type{} : type; }

} // namespace bsm
