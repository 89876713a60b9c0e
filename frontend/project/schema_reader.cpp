#include "frontend/model/lookups.h"
#include "frontend/project/field_declaration.h"
#include "frontend/project/model_reader.h"
#include "frontend/read/keyed_block.h"

namespace bsm {
namespace {

/// Tables and enums are read first, then fields, then what is made of fields, so the order of files is free.
class SchemaReader {
public:
  explicit SchemaReader(const ModelReader& reader)
      : model_(reader.model), schema_(model_.schema), files_(reader.readersOf(Content::Schema)) {}

  llvm::DenseSet<TableId> read() && {
    for (EntryReader& in : files_)
      for (const Item& item : in.fileEntries())
        readTopLevel(in, item);
    for (TableBlock& block : blocks_)
      readFields(block);
    for (TableBlock& block : blocks_)
      readRest(block);
    return std::move(sized_);
  }

private:
  struct TableBlock {
    TableBlock(EntryReader& reader, TableId id, const Item& item)
        : in(reader), table(id), keys(reader, item) {}
    EntryReader& in;
    TableId table;
    KeyedBlock keys;
  };

  void readTopLevel(EntryReader& in, const Item& item) {
    if (item.key.equals_insensitive("enums")) {
      for (const Item& entry : in.block(item))
        readEnum(in, entry);
      return;
    }
    TableId table = model_.findTable(item.key);
    if (!table) {
      if (!isNewTypeName(in, item) || !in.expectBlock(item))
        return;
      table = model_.addTable(item.key);
      model_.addCollection({.name = item.key.str(), .members = table});
      if (item.key.equals_insensitive("scope") || item.key.equals_insensitive("modifier"))
        in.keyError(error::kDuplicate, item, "`{0}:name` already has a meaning, so no table can be `{0}`",
                    item.key);
      else
        checkDerivedWords(in, item, {"any_", "every_", "ordered_", "random_"});
    }
    in.declare(item.key, Symbol::Kind::Table);
    blocks_.emplace_back(in, table, item);
  }

  void readEnum(EntryReader& in, const Item& item) {
    EnumId id = model_.enums.lookup(item.key);
    if (!id && !isNewTypeName(in, item))
      return;
    id = id ? id : model_.addEnum(item.key);
    in.declare(item.key, Symbol::Kind::Enum);
    std::vector<std::string>& values = schema_.enums[id].values;
    llvm::StringSet<> listed;
    for (const Item& value : in.words(item)) {
      in.declare(value.value, Symbol::Kind::EnumValue, item.key);
      if (!listed.insert(value.value).second)
        in.valueError(error::kDuplicate, value, "`{}` is already listed", value.value);
      else if (model_.enumValues[id].try_emplace(value.value, values.size()).second)
        values.push_back(value.value.str());
    }
    if (values.empty() && item.isBlock() && item.node->size == 1)
      in.valueError(error::kSyntax, item, "an enum needs at least one value");
  }

  bool isNewTypeName(EntryReader& in, const Item& item) const {
    if (findType(model_, item.key))
      in.keyError(error::kDuplicate, item, "`{}` is already the name of a type", item.key);
    return !findType(model_, item.key) && isPlainName(in, item);
  }

  static bool isPlainName(EntryReader& in, const Item& item) {
    const bool plain = !item.key.empty() && item.key.find_first_of(".:") == llvm::StringRef::npos &&
                       !Fixed::isLiteral(item.key);
    if (!plain)
      in.keyError(error::kSyntax, item, "a name here cannot be a number or hold `.` or `:`");
    return plain;
  }

  bool checkDerivedWords(EntryReader& in, const Item& item, llvm::ArrayRef<const char*> prefixes) const {
    for (const char* prefix : prefixes) {
      if (const std::string word = prefix + item.key.str(); model_.vocabulary.findReserved(word)) {
        in.keyError(error::kDuplicate, item, "the name `{}` would make `{}` ambiguous", item.key, word);
        return false;
      }
    }
    return true;
  }

  /// A link starts statements of every role; other fields start only conditions.
  bool isFreeFieldName(EntryReader& in, const Item& item, Type type) const {
    const Word* word = model_.vocabulary.findReserved(item.key);
    const bool taken = word && (type.isLink() || word->roles == 0 || word->startsStatement(Role::Condition));
    if (taken || item.key.equals_insensitive("count") || item.key.equals_insensitive("percent")) {
      in.keyError(error::kDuplicate, item, "`{}` is one of the language's own words", item.key);
      return false;
    }
    const std::optional<Vocabulary::Prefixed> split = model_.vocabulary.splitPrefix(item.key);
    if (split && isIterator(split->prefix) && !model_.collectionsNamed(split->name).empty()) {
      in.keyError(error::kDuplicate, item, "`{}` is already an iterator", item.key);
      return false;
    }
    return isPlainName(in, item) && (!type.isNumeric() || checkDerivedWords(in, item, {"add_"}));
  }

  void readFields(TableBlock& block) {
    EntryReader& in = block.in;
    llvm::StringSet<> declaredHere;
    for (const Item& item : block.keys.entries("fields")) {
      const std::optional<FieldDeclaration> declared = readFieldDeclaration(in, model_, item);
      in.declare(item.key, Symbol::Kind::Field, model_.nameOf(block.table),
                 declared ? std::optional(declared->type) : std::nullopt);
      if (!declaredHere.insert(item.key).second)
        in.keyError(error::kDuplicate, item, "`{}` already has a field `{}`", model_.nameOf(block.table),
                    item.key);
      else if (!declared || !isFreeFieldName(in, item, declared->type))
        model_.faulty.insert(item.key);
      else
        declareField(block, item, *declared);
    }
  }

  /// A later declaration, such as a mod's, may give a field another default or writer.
  void declareField(TableBlock& block, const Item& item, const FieldDeclaration& declared) {
    FieldId id = model_.findField(item.key, block.table);
    if (!id)
      id = model_.addField(
          {.name = item.key.str(), .table = block.table, .type = declared.type, .key = declared.key});
    Field& field = schema_.fields[id];
    if (field.key)
      model_.keyedFields.try_emplace(id, block.in.keyRange(item));
    if (field.type != declared.type)
      block.in.valueError(error::kWrongType, item, "`{}` is already {}, and a field's type cannot change",
                          item.key, model_.describe(field.type));
    else if (field.key != declared.key)
      block.in.valueError(error::kWrongType, item, "`{}` already has {}, and that cannot change", item.key,
                          field.key ? formatted("`per = {}`", model_.nameOf(*field.key)) : "no `per`");
    else
      field.initial = declared.initial.value_or(field.initial);
    field.isWrittenByEngine |= declared.isWrittenByEngine;
  }

  void readRest(TableBlock& block) {
    KeyedBlock& keys = block.keys;
    if (block.table != kWorld) {
      if (const std::optional<uint64_t> rows = keys.count("rows", 0, kLargestCount)) {
        schema_.tables[block.table].rows = *rows;
        sized_.insert(block.table);
      }
      if (const std::optional<Item> playable = keys.take("playable");
          playable && block.in.flag(*playable) == true)
        makePlayable(block, *playable);
      if (const std::optional<Item> definition = keys.take("definition"))
        schema_.tables[block.table].isDefinition = block.in.flag(*definition).value_or(false);
      if (const std::optional<Item> population = keys.take("population"))
        readPopulation(block, *population);
    }
    for (const Item& item : keys.entries("collections"))
      addCollection(block, item, readLinked(block, item));
    for (const Item& item : keys.entries("lists"))
      addCollection(block, item,
                    {item.key.str(), Collection::Kind::List, block.table, readTable(block.in, model_, item)});
    keys.rejectRest();
  }

  void makePlayable(TableBlock& block, const Item& item) {
    if (schema_.playable && schema_.playable != block.table)
      block.in.keyError(error::kDuplicate, item, "only one table can be playable, and `{}` is",
                        model_.nameOf(schema_.playable));
    else
      schema_.playable = block.table;
  }

  /// It has no members if it is at fault.
  Collection readLinked(TableBlock& block, const Item& item) {
    EntryReader& in = block.in;
    Collection collection{item.key.str(), Collection::Kind::Linked, block.table};
    const std::optional<llvm::StringRef> path = in.word(item);
    if (!path)
      return collection;
    const auto [tableName, linkName] = path->split('.');
    if (linkName.empty()) {
      in.valueError(error::kWrongType, item, "expected a table and its link, such as `province.owner`");
      return collection;
    }
    const TableId members = readTable(in, model_, {item.node, item.key, tableName});
    collection.link =
        members ? lookUpField(in, model_, item, in.valueRange(item), linkName, members) : FieldId();
    if (collection.link && schema_.fields[collection.link].key)
      in.valueError(error::kWrongType, item, "`{}` is a keyed field, so no collection can follow it", *path);
    else if (collection.link && schema_.fields[collection.link].type == Type::link(block.table))
      collection.members = members;
    else if (collection.link)
      in.valueError(error::kWrongType, item, "`{}` is not a link to `{}`", *path, model_.nameOf(block.table));
    return collection;
  }

  void addCollection(TableBlock& block, const Item& item, Collection collection) {
    EntryReader& in = block.in;
    const bool isList = collection.kind == Collection::Kind::List;
    in.declare(item.key, Symbol::Kind::Collection, model_.nameOf(block.table),
               Type::link(collection.members));
    if (const CollectionId earlier = model_.findCollection(item.key, block.table)) {
      const Collection& old = schema_.collections[earlier];
      const bool restated = old.kind == collection.kind && old.members == collection.members &&
                            old.link == collection.link && declaredIn_[earlier] != &in;
      if (!restated)
        in.keyError(error::kDuplicate, item, "`{}` is already the name of a {}", item.key,
                    old.owner ? "collection" : "table");
    } else if (isList && model_.findField(item.key, block.table)) {
      in.keyError(error::kDuplicate, item, "`{0}` is also a field, so `add_{0}` would be ambiguous",
                  item.key);
    } else if (collection.members && isPlainName(in, item) && checkDerivedWords(in, item, {"random_"}) &&
               (!isList || checkDerivedWords(in, item, {"add_"}))) {
      declaredIn_[model_.addCollection(std::move(collection))] = &in;
      return;
    }
    model_.faulty.insert(item.key);
  }

  /// A later block, such as a mod's, adds to the lists.
  void readPopulation(TableBlock& block, const Item& item) {
    std::optional<Population>& stored = schema_.tables[block.table].population;
    Population population = stored.value_or(Population{});
    KeyedBlock keys(block.in, item);
    llvm::DenseSet<FieldId> used;
    const auto field = [&](const Item& name, const char* needed, auto fits) {
      const FieldId id = block.in.word(name) ? lookUpField(block.in, model_, name, block.in.valueRange(name),
                                                           name.value, block.table)
                                             : FieldId();
      if (id && !fits(schema_.fields[id].type))
        block.in.valueError(error::kWrongType, name, "`{}` must be {}", name.value, needed);
      else if (id && (schema_.fields[id].key || schema_.fields[id].isWrittenByEngine))
        block.in.valueError(error::kWrongType, name, "moves change `{}`, so it cannot have `{}`", name.value,
                            schema_.fields[id].key ? "per" : "writer = engine");
      else if (id && !used.insert(id).second)
        block.in.valueError(error::kDuplicate, name, "`{}` already has a part in this population",
                            name.value);
      return id;
    };
    if (const std::optional<Item> size = stored ? keys.take("size") : keys.require("size"))
      population.size = field(*size, "an int field", [](Type type) { return type.kind == Type::Kind::Int; });
    if (const std::optional<Item> place = stored ? keys.take("place") : keys.require("place"))
      population.place = field(*place, "a link", [](Type type) { return type.isLink(); });
    for (const auto& [key, fields] : {std::pair{"traits", &population.traits},
                                      {"sum", &population.sums},
                                      {"average", &population.averages}}) {
      const bool anyType = fields == &population.traits;
      for (const Item& name : keys.words(key))
        if (const FieldId id =
                field(name, "a number or an int", [&](Type type) { return anyType || type.isNumeric(); });
            !llvm::is_contained(*fields, id))
          fields->push_back(id);
    }
    keys.rejectRest();
    stored = std::move(population);
  }

  Model& model_;
  Schema& schema_;
  std::deque<EntryReader> files_;
  std::deque<TableBlock> blocks_;
  llvm::DenseSet<TableId> sized_;
  llvm::DenseMap<CollectionId, const EntryReader*> declaredIn_;
};

} // namespace

llvm::DenseSet<TableId> readSchema(const ModelReader& reader) { return SchemaReader(reader).read(); }

} // namespace bsm
