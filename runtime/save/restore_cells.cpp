#include "runtime/save/capture.h"
#include "runtime/save/restoration.h"
#include "support/format.h"

#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/StringSet.h>

namespace bsm {
namespace {

std::string spelling(const NamedType& type, const std::optional<NamedType>& key) {
  const std::string word = type.kind == Type::Kind::Number ? "number"
                           : type.kind == Type::Kind::Int  ? "int"
                           : type.kind == Type::Kind::Bool ? "bool"
                                                           : type.name;
  return '`' + word + '`' + (key ? " per `" + key->name + '`' : "");
}

/// Restores the fields and lists of one table.
class CellRestorer {
public:
  CellRestorer(Restoration& restoration, TableId table)
      : restoration_(restoration), world_(restoration.world), schema_(restoration.schema),
        setup_(restoration.state.bundle.setup), table_(table), rows_(restoration.rows[table]) {}

  void run() {
    llvm::StringSet<> fields;
    for (const FieldId id : schema_.tables[table_].fields) {
      fields.insert(schema_.fields[id].name);
      if (const std::optional<Source> source = findSaved(id); schema_.fields[id].key)
        restoreKeyed(id, source);
      else
        restoreColumn(id, source);
    }
    llvm::StringSet<> lists;
    for (const CollectionId id : world_.listsOf(table_)) {
      lists.insert(schema_.collections[id].name);
      restoreList(id);
    }
    if (!rows_.saved)
      return;
    for (const auto& [name, field] : rows_.saved->fields)
      if (!fields.contains(name))
        lost("field", name, kRemoved) = rows_.savedCount;
    for (const auto& [name, list] : rows_.saved->lists)
      if (!lists.contains(name))
        lost("list", name, kRemoved) = countOf<2>(list.entries);
  }

private:
  /// A field of the save whose values can be carried.
  struct Source {
    const SaveFile::Field& field;
    ValueMatch values;
    ValueMatch keys;
  };

  uint64_t& lost(const char* kind, const std::string& name, std::string reason) {
    return restoration_.losses.count(kind, schema_.tables[table_].name + '.' + name, std::move(reason));
  }

  std::optional<Source> findSaved(FieldId id) {
    const Field& field = schema_.fields[id];
    const SaveFile::Field* saved = rows_.saved ? findIn(rows_.saved->fields, field.name) : nullptr;
    if (!saved)
      return std::nullopt;
    const std::string name = qualifiedName(schema_, id);
    const std::optional<ValueMatch> values = restoration_.match(saved->type, field.type, name);
    const std::optional<ValueMatch> keys =
        saved->key && field.key ? restoration_.match(*saved->key, *field.key, name) : std::nullopt;
    if (values && (keys || (!saved->key && !field.key)))
      return Source{*saved, *values, keys.value_or(ValueMatch())};
    const auto key = field.key ? std::optional(namedType(schema_, *field.key)) : std::nullopt;
    lost("field", field.name,
         formatted("it was {} and is now {}", spelling(saved->type, saved->key),
                   spelling(namedType(schema_, field.type), key))) = rows_.savedCount;
    return std::nullopt;
  }

  void restoreColumn(FieldId id, const std::optional<Source>& source) {
    const Field& field = schema_.fields[id];
    const int64_t initial = field.type.isLink() ? Setup::kEmptyLink : field.initial;
    const bool isSaved = source && (!source->field.cells.empty() || source->field.usual != initial ||
                                    !source->values.keeps(initial));
    const std::vector<int64_t>& given = setup_.columns[id];
    if (!isSaved && field.initial == 0 && (given.empty() || rows_.setupRows.empty()))
      return;

    column_.assign(world_.rows(table_).liveCount, initial);
    size_t position = 0;
    const auto carry = [&](int64_t value) {
      requireSound(position < rows_.savedCount, "field", field.name);
      if (const Slot row = rows_.slotOfSaved(position++); row != kNoRow && !rows_.takesSetup(row))
        column_[row - 1] = source->values(value).value_or(initial);
    };
    if (isSaved) {
      unpack<1>(source->field.cells, carry);
      requireSound(position == 0 || position == rows_.savedCount, "field", field.name);
      while (position < rows_.savedCount)
        carry(source->field.usual);
    }
    if (!given.empty())
      for (const auto& [setupRow, row] : rows_.setupRows)
        column_[row - 1] = world_.logicalOfSetup(field.type, given[setupRow]);
    world_.restoreColumn(id, column_);
  }

  Slot slotOfSetup(TableId table, uint32_t position) const {
    return cellOfSetup(Type::link(table), position);
  }
  int64_t cellOfSetup(Type type, int64_t value) const {
    return world_.fromLogical(type, world_.logicalOfSetup(type, value));
  }

  void restoreKeyed(FieldId id, const std::optional<Source>& source) {
    const Field& field = schema_.fields[id];
    if (source)
      carryKeyed(id, *source);
    const auto given = setup_.keyedCells.find(id);
    if (given == setup_.keyedCells.end() || rows_.setupRows.empty())
      return;
    for (const auto& [position, key, value] : given->second)
      if (const Slot row = slotOfSetup(table_, position); rows_.takesSetup(row))
        world_.set(id, row, cellOfSetup(*field.key, key), cellOfSetup(field.type, value));
  }

  void carryKeyed(FieldId id, const Source& source) {
    const Field& field = schema_.fields[id];
    const auto cellOf = [&](std::optional<int64_t> value) {
      return value ? world_.fromLogical(field.type, *value) : field.initial;
    };
    const int64_t usual = cellOf(source.values(source.field.usual, 0));
    const std::vector<uint32_t> keys = carriedKeys(field, source);
    uint64_t usualCells = 0;
    for (Slot row = 1; row <= rows_.carriedCount; ++row) {
      if (rows_.takesSetup(row))
        continue;
      usualCells += keys.size();
      if (usual != field.initial)
        for (const uint32_t key : keys)
          world_.set(id, row, key, usual);
    }
    unpack<3>(source.field.cells, [&](uint64_t serial, int64_t savedKey, int64_t value) {
      const Slot row = rows_.find(serial);
      if (row == kNoRow || rows_.takesSetup(row))
        return;
      if (const std::optional<int64_t> key = source.keys(savedKey)) {
        world_.set(id, row, world_.fromLogical(*field.key, *key), cellOf(source.values(value)));
        usualCells -= usualCells > 0 ? 1 : 0;
      }
    });
    source.values(source.field.usual, usualCells);
  }

  /// Those that the save had, as the world numbers them.
  std::vector<uint32_t> carriedKeys(const Field& field, const Source& source) const {
    std::vector<uint32_t> keys;
    if (field.key->isLink()) {
      llvm::append_range(keys, llvm::seq<Slot>(1, restoration_.rows[field.key->table()].carriedCount + 1));
      return keys;
    }
    for (int64_t value = 0; value < std::ssize(restoration_.save.enums[source.field.key->name]); ++value)
      if (const std::optional<int64_t> key = source.keys(value, 0))
        keys.push_back(*key);
    return keys;
  }

  void restoreList(CollectionId id) {
    const Collection& list = schema_.collections[id];
    if (!rows_.setupRows.empty())
      for (const auto& [owner, member] : setup_.lists[id])
        if (const Slot row = slotOfSetup(table_, owner); rows_.takesSetup(row))
          world_.addMember(id, row, slotOfSetup(list.members, member));
    const SaveFile::List* saved = rows_.saved ? findIn(rows_.saved->lists, list.name) : nullptr;
    if (!saved)
      return;
    if (const std::string& members = schema_.tables[list.members].name; members != saved->members) {
      lost("list", list.name, formatted("it held `{}` and now holds `{}`", saved->members, members)) =
          countOf<2>(saved->entries);
      return;
    }
    uint64_t& lostLinks = restoration_.lostLinks(qualifiedName(schema_, id));
    unpack<2>(saved->entries, [&](uint64_t owner, uint64_t serial) {
      const Slot row = rows_.find(owner);
      if (row == kNoRow || rows_.takesSetup(row))
        return;
      const Slot member = restoration_.rows[list.members].find(serial);
      lostLinks += member == kNoRow ? 1 : 0;
      world_.addMember(id, row, member);
    });
  }

  Restoration& restoration_;
  World& world_;
  const Schema& schema_;
  const Setup& setup_;
  const TableId table_;
  const RowMatch& rows_;
  /// Of logical values. One serves for all fields.
  std::vector<int64_t> column_;
};

} // namespace

void restoreCells(Restoration& restoration) {
  for (const TableId table : restoration.schema.tables.ids())
    CellRestorer(restoration, table).run();
}

} // namespace bsm
