#pragma once

#include "runtime/bundle/bundle.h"
#include "runtime/world/world.h"

#include <llvm/ADT/DenseMap.h>

namespace bsm {

/// A world as it would be after some changes. It holds only those, and cannot write the world beneath it.
/// Rows that it creates take the slots after their table's last.
class Overlay {
public:
  explicit Overlay(const World& world) : world_(world), schema_(world.schema()) {}

  /// As World's. `key` is 0 unless the field is keyed.
  bool isLive(TableId table, Slot row) const;
  int64_t get(FieldId id, Slot row, uint32_t key = 0) const;
  /// False if there is no such cell.
  bool set(FieldId field, Slot row, uint32_t key, int64_t value);
  void set(FieldId field, Slot row, int64_t value) { set(field, row, 0, value); }
  /// Every slot, live or not, is below this.
  Slot slots(TableId table) const {
    return world_.rows(table).slots + lookUp({Part::Created, table.index}).value_or(0);
  }
  uint64_t serialOf(TableId table, Slot row) const;
  TypedValue toLogical(Type type, int64_t value) const;

  Slot create(TableId table);
  /// The row must be live.
  void destroy(TableId table, Slot row);

  bool hasMember(CollectionId id, Slot owner, Slot member) const;
  /// Gives whether the list has changed.
  bool setMember(CollectionId list, Slot owner, Slot member, bool isMember);
  size_t count(CollectionId id, Slot owner) const;
  /// Whether the members of a linked collection or a list could differ from the world's.
  bool affects(CollectionId id) const;
  /// Of a linked collection or a list, in order.
  std::vector<Slot> members(CollectionId id, Slot owner) const;
  /// The link must be a collection's, or a population's place.
  std::vector<Slot> linkedTo(FieldId link, Slot target) const;

  /// rollBack() forgets all that has changed since a mark was taken.
  size_t mark() const { return history_.size(); }
  void rollBack(size_t mark);

  /// The changes and members that it has gone through.
  mutable uint64_t effort = 0;

private:
  /// A field's cell or a list's entry; a destroyed row; a table's count of new rows, and of those destroyed.
  enum class Part : uint8_t { Cell, Member, Gone, Created, Destroyed };
  struct Place {
    Part part;
    uint32_t index;
    Slot row = kNoRow;
    uint32_t key = 0;

    std::pair<uint64_t, uint64_t> packed() const {
      return {uint64_t{index} << 8 | static_cast<uint8_t>(part), uint64_t{row} << 32 | key};
    }
  };

  bool isNew(TableId table, Slot row) const { return row >= world_.rows(table).slots; }
  bool hasCell(const Field& field, Slot row, uint32_t key) const;
  std::optional<int64_t> lookUp(Place place) const;
  void put(Place place, int64_t value);
  void increment(Place place) { put(place, lookUp(place).value_or(0) + 1); }
  /// Those that pass the test, of `before` and of the rows that `candidateIn` finds among the changes.
  std::vector<Slot> merge(const RowSet* before, llvm::function_ref<Slot(Place)> candidateIn,
                          llvm::function_ref<bool(Slot)> isMember) const;

  const World& world_;
  const Schema& schema_;
  llvm::SmallDenseMap<std::pair<uint64_t, uint64_t>, int64_t, 16> changes_;
  /// Each change in turn, with what `changes_` held before it.
  llvm::SmallVector<std::pair<Place, std::optional<int64_t>>, 16> history_;
};

} // namespace bsm
