#pragma once

#include "runtime/world/column.h"
#include "runtime/world/setup_rows.h"
#include "runtime/world/slot_bits.h"
#include "support/model/setup.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace bsm {

/// The world table's only row.
inline constexpr Slot kWorldRow = 1;

/// Which rows a table has. A destroyed row keeps its slot until enough have gathered to be worth removing.
struct Rows {
  /// By slot. These and the columns may be read for kPadding cells past the last slot.
  std::vector<uint8_t> live;
  std::vector<uint64_t> serials;
  /// The same as `live`, for passing over gaps.
  SlotBits liveBits;
  /// Slots in use, kNoRow included.
  Slot slots = 1;
  /// No earlier slot is live.
  Slot firstLive = 1;
  uint32_t liveCount = 0;
  uint64_t nextSerial = 0;
  /// Grows whenever a row comes or goes.
  uint64_t version = 0;
  SetupRows setup;

  static constexpr size_t kPadding = 64;

  bool isLive(Slot slot) const { return live[slot] != 0; }
  bool hasGaps() const { return liveCount + 1 != slots; }
  /// The same as isLive(), for slots from all over the table, where a test is cheaper than a cache miss.
  bool has(Slot slot) const { return hasGaps() ? isLive(slot) : slot != kNoRow; }
  /// kNoRow unless that row is live.
  Slot find(uint64_t serial) const;
  /// The first slot, live or not, whose serial is at least this.
  Slot slotFrom(uint64_t serial) const;
  /// The first live slot from this one on, or `slots`.
  Slot liveFrom(Slot slot) const { return std::min(liveBits.firstFrom(slot), slots); }
  /// Most of its slots are gaps, so a pass over them all would cost far more than its rows do.
  bool isThin() const { return liveCount < (slots - firstLive) / 4; }

  void forEach(auto visit) const {
    for (Slot slot = firstLive; slot < slots; ++slot)
      if (isLive(slot))
        visit(slot);
  }
  /// The same, in a time that does not depend on the gaps.
  void forEachAcrossGaps(auto visit) const {
    for (Slot slot = firstLive; slot < slots; slot = isLive(slot + 1) ? slot + 1 : liveFrom(slot + 1))
      visit(slot);
  }
};

/// What the cells of keyed fields count toward `world_mb`, in a world with that many rows in each table.
uint64_t keyedBytes(const Schema& schema, llvm::function_ref<uint64_t(TableId)> rowsOf);

/// What has become of a table's slots in a compaction.
struct Renumbering {
  TableId table;
  /// For each old slot, and one past the last: the new slot of the first row from there on.
  std::vector<Slot> boundaries;

  /// kNoRow for a slot that was given up.
  Slot operator()(Slot old) const { return boundaries[old + 1] > boundaries[old] ? boundaries[old] : kNoRow; }
};

/// The groups of a population whose place or traits have changed.
struct Regrouped {
  std::vector<Slot> groups;
  /// Any may have, and `groups` tells nothing.
  bool all = false;
};

/// The tables of a game, as columns. It keeps collections right, and knows nothing of rules or limits.
class World {
public:
  /// With no rows, not even the world's. The schema must outlive it.
  explicit World(const Schema& schema);
  /// Makes it as new. Only each Column stays where it is.
  void clear();
  /// Adds the rows that a new game starts with.
  void populate(const Setup& setup);

  const Schema& schema() const { return schema_; }
  const Rows& rows(TableId table) const { return tables_[table].rows; }
  const Column& column(FieldId field) const { return columns_[field]; }
  const Column* columns() const { return columns_.data(); }
  /// False for a column that has never been written, and so is all 0.
  bool isStored(FieldId field) const { return storage_[field].memory.cells() || storage_[field].sparse; }

  /// A cell, with a link to a row that is not live as kNoRow.
  int64_t get(FieldId field, Slot row) const;
  /// Does nothing to a row that is not live.
  void set(FieldId field, Slot row, int64_t value);

  /// The same for a keyed field. A key is a slot, or the position of an enum value.
  int64_t get(FieldId field, Slot row, uint32_t key) const;
  void set(FieldId field, Slot row, uint32_t key, int64_t value);
  /// Visits the live cells that differ from Field::initial, by row and then by key.
  void forEachKeyed(FieldId field, llvm::function_ref<void(Slot, uint32_t, int64_t)> visit) const;
  /// Visits the live keys, in order.
  void forEachKey(FieldId field, llvm::function_ref<void(uint32_t)> visit) const;
  /// Every key, live or not, is below this.
  uint32_t keySlots(FieldId field) const;
  struct KeyedShare {
    uint64_t cells = 0;
    uint64_t bytes = 0;
  };
  /// The keyed cells that one more row would have, or be the key of.
  KeyedShare keyedShareOfNewRow(TableId table) const;

  /// Visits the slot and value of each cell of a numeric column that is not 0, in no order.
  void forEachNumber(FieldId field, auto visit) const {
    const Column& column = columns_[field];
    if (column.sparse) {
      for (const auto& [row, value] : *column.sparse)
        visit(row, value);
    } else if (isStored(field)) {
      for (Slot row = 1, end = rows(column.table).slots; row < end; ++row)
        if (const int64_t value = column.cells<int64_t>()[row])
          visit(row, value);
    }
  }
  /// Allows direct writes to the live slots of a column that is not guarded; to a link's, only while it is
  /// unindexed.
  const Column& open(FieldId field) { return columns_[field].open ? columns_[field] : reopen(field); }
  /// For whoever finds the table's groups, who empties it.
  Regrouped& regrouped(TableId table) { return tables_[table].regrouped; }

  /// What the rows, lists, keyed and hidden cells count toward `world_mb`. It depends on logical state alone.
  uint64_t bytes() const { return bytes_; }
  /// Without its keyed cells.
  uint64_t rowBytes(TableId table) const { return tables_[table].rowBytes; }
  static constexpr uint64_t kHiddenCellBytes = 16;
  static constexpr uint64_t kListEntryBytes = 64;
  /// How many columns, links, lists and keyed cells have to do with each row of the table.
  size_t width(TableId table) const;

  /// A value as timers and saves hold it, where a row is its serial or Setup::kEmptyLink, and back.
  int64_t toLogical(Type type, int64_t value) const;
  int64_t fromLogical(Type type, int64_t value) const;
  /// The logical value of one that a bundle holds, where a row is its position in the setup.
  int64_t logicalOfSetup(Type type, int64_t value) const {
    return type.isLink() && value >= 0 ? static_cast<int64_t>(rows(type.table()).setup.serialAt(value))
                                       : value;
  }
  void nameRows(TableId table, SetupRows setup) { tables_[table].rows.setup = std::move(setup); }

  /// A row whose fields, and the cells that it is the key of, hold their Field::initial.
  Slot create(TableId table);
  /// Adds rows with these serials, which ascend, to a table that has none. Their keyed cells hold
  /// Field::initial, and their other fields 0.
  void restoreRows(TableId table, std::span<const uint64_t> serials, uint64_t nextSerial);
  /// Sets a field of each restored row from logical values.
  void restoreColumn(FieldId field, std::span<const int64_t> values);
  /// The row must be live.
  void destroy(TableId table, Slot row);

  std::span<const CollectionId> listsOf(TableId owner) const { return tables_[owner].ownedLists; }
  /// The members of a linked collection or a list.
  const RowSet& members(CollectionId collection, Slot owner) const;
  /// The live members of any collection.
  size_t count(CollectionId collection, Slot owner) const;
  /// The rows whose link points at `target`. The link must be a collection's, or a population's place.
  const RowSet& linkedTo(FieldId link, Slot target) const { return indexes_[link][target]; }

  /// Does nothing if a row is kNoRow; otherwise both must be live.
  void addMember(CollectionId list, Slot owner, Slot member);
  void removeMember(CollectionId list, Slot owner, Slot member);
  /// Over all of the list's rows.
  uint64_t listEntries(CollectionId list) const { return lists_[list].entries; }
  /// Visits the serials of each owner and member, in order.
  void forEachEntry(CollectionId list, llvm::function_ref<void(uint64_t, uint64_t)> visit) const;
  /// Grows whenever a row or a list's entry comes or goes, or slots change.
  uint64_t revision() const { return revision_; }

  /// Between these two calls, threads may write the field's cells on different rows. If it is a link, none
  /// may walk its collections. It must not be a hidden column.
  void unindex(FieldId link);
  void reindex(FieldId link);

  /// Whether so many rows have been destroyed that they pay for compact(). Once a day, fewer will do.
  bool isWorthCompacting(TableId table, bool atEndOfDay) const;
  /// Gives up the slots of destroyed rows.
  Renumbering compact(TableId table);

  /// Hashes of logical state, which is 0 for what is all 0 or empty. Each is kept until its part changes.
  uint64_t hash(TableId table);
  uint64_t hash(FieldId field);
  uint64_t hash(CollectionId list);

private:
  struct CachedHash {
    uint64_t version = UINT64_MAX;
    uint64_t value = 0;

    uint64_t at(uint64_t wanted, auto compute) {
      if (std::exchange(version, wanted) != wanted)
        value = compute();
      return value;
    }
  };
  struct TableState {
    Rows rows;
    ColumnMemory zeros;
    /// Hidden ones too but no keyed one, and those of them that are stored.
    std::vector<FieldId> fields;
    std::vector<FieldId> storedFields;
    std::vector<FieldId> fieldsWithDefaults;
    std::vector<FieldId> incomingLinks;
    /// The keyed fields whose rows or keys are this table's, and the others whose cells link to it.
    std::vector<FieldId> keyedFields;
    std::vector<FieldId> incomingKeyedLinks;
    std::vector<CollectionId> ownedLists;
    std::vector<CollectionId> containingLists;
    uint64_t rowBytes = 0;
    Regrouped regrouped;
    CachedHash hash;
  };
  struct Storage {
    ColumnMemory memory;
    /// A hidden column has these in place of `memory` while it is `filled` in few cells.
    std::unique_ptr<SparseCells> sparse;
    uint64_t filled = 0;
    uint64_t version = 0;
    /// How many keys a keyed field's memory holds.
    uint32_t keyRoom = 0;
    bool indexed = false;
    /// A link's cells as its index knows them, while it is unindexed.
    std::vector<Slot> indexedAs;
    CachedHash hash;
  };
  struct List {
    /// By owner, as far as any has been used.
    std::vector<RowSet> sets;
    /// By member.
    llvm::DenseMap<Slot, RowSet> owners;
    uint64_t entries = 0;
    uint64_t version = 0;
    CachedHash hash;
  };

  void describeColumns();
  void describeKeyed(FieldId id);
  void reserve(TableId table, size_t slots);
  /// Makes the slots from 1 on live, and no other.
  void fillWithRows(TableId table, uint32_t count);
  /// Grows with the first write to the column after each call. Not while a system runs.
  uint64_t version(FieldId field);
  /// Readies a column that is not sparse for writes that are about to be made.
  const Column& touch(FieldId field);
  /// As set(), but unknown to regrouped().
  void change(FieldId field, Slot row, int64_t value);
  void noteRegrouped(TableId table, Slot group);
  const Column& reopen(FieldId field);
  void relink(FieldId link, Slot row, Slot from, Slot to);
  void buildIndex(FieldId link);
  void renumberCells(FieldId field, const Renumbering& renumbered);
  void renumberLists(const Renumbering& renumbered);
  uint64_t hashKeyed(FieldId field);

  // keyed.cpp
  /// Null if its keys are an enum's values.
  const Rows* keyRows(FieldId field) const;
  /// Of the table's `keyedFields`, if it had that many rows.
  KeyedShare keyedShare(TableId table, uint64_t rowsOfTable) const;
  /// Gives it new memory, of zeros. Gives the column as it was, which stays valid as long as `old`.
  Column replaceKeyed(FieldId field, uint32_t rowRoom, uint32_t keyRoom, ColumnMemory& old);
  /// Makes room for the slots that its rows and keys have now.
  void fitKeyed(FieldId field);
  void fillKeyed(FieldId field);
  /// Sets the cells of a row that has just been made, or is about to go, and those that it is the key of.
  void resetKeyed(TableId table, Slot row, bool toInitial);
  void renumberKeyed(FieldId field, const Renumbering& renumbered);

  // hidden_columns.cpp
  void changeHidden(FieldId field, Slot row, int64_t value);
  /// Makes a hidden column that is stored dense or sparse, as suits it now.
  void arrange(FieldId field);
  void makeSparse(FieldId field, SparseCells cells);

  const Schema& schema_;
  IdVector<TableId, TableState> tables_;
  IdVector<FieldId, Column> columns_;
  IdVector<FieldId, Storage> storage_;
  /// For a link that has an index, a set for each slot of the linked table.
  IdVector<FieldId, std::vector<RowSet>> indexes_;
  IdVector<CollectionId, List> lists_;
  uint64_t revision_ = 0;
  uint64_t bytes_ = 0;
  /// The cells that dense hidden columns have room for.
  uint64_t denseHiddenCells_ = 0;
};

} // namespace bsm
