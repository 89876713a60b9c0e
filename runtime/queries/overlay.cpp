#include "runtime/queries/overlay.h"

#include <llvm/ADT/STLExtras.h>

namespace bsm {

std::optional<int64_t> Overlay::lookUp(Place place) const {
  const auto found = changes_.find(place.packed());
  return found == changes_.end() ? std::nullopt : std::optional(found->second);
}

void Overlay::put(Place place, int64_t value) {
  history_.emplace_back(place, lookUp(place));
  changes_[place.packed()] = value;
}

void Overlay::rollBack(size_t mark) {
  while (history_.size() > mark) {
    const auto [place, before] = history_.pop_back_val();
    if (before)
      changes_[place.packed()] = *before;
    else
      changes_.erase(place.packed());
  }
}

bool Overlay::isLive(TableId table, Slot row) const {
  return (isNew(table, row) ? row < slots(table) : world_.rows(table).isLive(row)) &&
         !lookUp({Part::Gone, table.index, row});
}

uint64_t Overlay::serialOf(TableId table, Slot row) const {
  const Rows& rows = world_.rows(table);
  return isNew(table, row) ? rows.nextSerial + (row - rows.slots) : rows.serials[row];
}

TypedValue Overlay::toLogical(Type type, int64_t value) const {
  if (!type.isLink())
    return {type, value};
  return {type, isLive(type.table(), value) ? static_cast<int64_t>(serialOf(type.table(), value))
                                            : Setup::kEmptyLink};
}

bool Overlay::hasCell(const Field& field, Slot row, uint32_t key) const {
  return isLive(field.table, row) && (!field.key || !field.key->isLink() || isLive(field.key->table(), key));
}

int64_t Overlay::get(FieldId id, Slot row, uint32_t key) const {
  const Field& field = schema_.fields[id];
  if (!hasCell(field, row, key))
    return 0;
  int64_t value = field.initial;
  if (const std::optional<int64_t> changed = lookUp({Part::Cell, id.index, row, key}))
    value = *changed;
  else if (!isNew(field.table, row) && (!field.key || key < world_.keySlots(id)))
    value = field.key ? world_.get(id, row, key) : world_.get(id, row);
  return field.type.isLink() && !isLive(field.type.table(), value) ? kNoRow : value;
}

bool Overlay::set(FieldId field, Slot row, uint32_t key, int64_t value) {
  if (!hasCell(schema_.fields[field], row, key))
    return false;
  put({Part::Cell, field.index, row, key}, value);
  return true;
}

Slot Overlay::create(TableId table) {
  increment({Part::Created, table.index});
  return slots(table) - 1;
}

void Overlay::destroy(TableId table, Slot row) {
  put({Part::Gone, table.index, row}, 1);
  increment({Part::Destroyed, table.index});
}

bool Overlay::hasMember(CollectionId id, Slot owner, Slot member) const {
  const Collection& collection = schema_.collections[id];
  if (!isLive(collection.owner, owner) || !isLive(collection.members, member))
    return false;
  if (collection.kind == Collection::Kind::Linked)
    return get(collection.link, member) == owner;
  if (const std::optional<int64_t> changed = lookUp({Part::Member, id.index, owner, member}))
    return *changed != 0;
  return world_.members(id, owner).contains(member);
}

bool Overlay::setMember(CollectionId list, Slot owner, Slot member, bool isMember) {
  const Collection& collection = schema_.collections[list];
  if (!isLive(collection.owner, owner) || !isLive(collection.members, member) ||
      hasMember(list, owner, member) == isMember)
    return false;
  put({Part::Member, list.index, owner, member}, isMember);
  return true;
}

size_t Overlay::count(CollectionId id, Slot owner) const {
  const Collection& collection = schema_.collections[id];
  if (collection.kind != Collection::Kind::Table)
    return affects(id) ? members(id, owner).size() : world_.count(id, owner);
  return world_.count(id, owner) + lookUp({Part::Created, collection.members.index}).value_or(0) -
         lookUp({Part::Destroyed, collection.members.index}).value_or(0);
}

bool Overlay::affects(CollectionId id) const {
  const Collection& collection = schema_.collections[id];
  effort += history_.size();
  return llvm::any_of(llvm::make_first_range(history_), [&](Place place) {
    if (place.part == Part::Cell || place.part == Part::Member)
      return place.index == (place.part == Part::Cell ? collection.link.index : id.index);
    return place.index == collection.owner.index || place.index == collection.members.index;
  });
}

std::vector<Slot> Overlay::merge(const RowSet* before, llvm::function_ref<Slot(Place)> candidateIn,
                                 llvm::function_ref<bool(Slot)> isMember) const {
  std::vector<Slot> rows;
  if (before)
    before->forEach([&](Slot row) { rows.push_back(row); });
  for (const Place place : llvm::make_first_range(history_))
    if (const Slot row = candidateIn(place); row != kNoRow)
      rows.push_back(row);
  effort += rows.size() + history_.size();
  llvm::sort(rows);
  rows.erase(llvm::unique(rows), rows.end());
  std::erase_if(rows, std::not_fn(isMember));
  return rows;
}

std::vector<Slot> Overlay::members(CollectionId id, Slot owner) const {
  if (const Collection& collection = schema_.collections[id]; collection.kind == Collection::Kind::Linked)
    return linkedTo(collection.link, owner);
  return merge(
      &world_.members(id, owner),
      [&](Place place) { return place.part == Part::Member && place.index == id.index ? place.key : kNoRow; },
      [&](Slot member) { return hasMember(id, owner, member); });
}

std::vector<Slot> Overlay::linkedTo(FieldId link, Slot target) const {
  const TableId table = schema_.fields[link].type.table();
  if (!isLive(table, target))
    return {};
  return merge(
      isNew(table, target) ? nullptr : &world_.linkedTo(link, target),
      [&](Place place) { return place.part == Part::Cell && place.index == link.index ? place.row : kNoRow; },
      [&](Slot row) { return get(link, row) == target; });
}

} // namespace bsm
