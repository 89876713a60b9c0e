#include "runtime/world/world.h"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace bsm {

Slot Rows::find(uint64_t serial) const {
  // Until slots are given up, a row's slot follows from its serial.
  Slot slot = static_cast<Slot>(serial + 1);
  if (slot >= slots || serials[slot] != serial)
    slot = std::lower_bound(serials.begin() + 1, serials.begin() + slots, serial) - serials.begin();
  return slot < slots && serials[slot] == serial && isLive(slot) ? slot : kNoRow;
}

World::World(const Schema& schema)
    : schema_(schema), tables_(schema.tables.size()), columns_(schema.fields.size()),
      storage_(schema.fields.size()), indexes_(schema.fields.size()), lists_(schema.collections.size()) {
  for (const FieldId id : schema.fields.ids()) {
    const Field& field = schema.fields[id];
    columns_[id] = {
        .size = static_cast<uint8_t>(cellSize(field.type)), .table = field.table, .type = field.type};
    tables_[field.table].fields.push_back(id);
    if (field.type.isLink())
      tables_[field.type.table()].incomingLinks.push_back(id);
  }
  for (const CollectionId id : schema.collections.ids()) {
    const Collection& collection = schema.collections[id];
    if (collection.kind == Collection::Kind::Linked) {
      storage_[collection.link].indexed = true;
    } else if (collection.kind == Collection::Kind::List) {
      tables_[collection.owner].ownedLists.push_back(id);
      tables_[collection.members].containingLists.push_back(id);
    }
  }
  for (const TableId id : schema.tables.ids()) {
    if (const auto& population = schema.tables[id].population)
      storage_[population->place].indexed = true;
    reserve(id, 1);
  }
}

void World::populate(const Setup& setup) {
  const Schema& schema = schema_;
  for (const TableId table : schema.tables.ids()) {
    std::vector<uint64_t> serials(setup.rowNames[table].size());
    std::iota(serials.begin(), serials.end(), 0);
    restoreRows(table, serials, serials.size());
  }
  for (const FieldId field : schema.fields.ids())
    restoreColumn(field, setup.columns[field]);
  for (const CollectionId list : schema.collections.ids()) {
    const Collection& collection = schema.collections[list];
    for (const auto& [owner, member] : setup.lists[list])
      addMember(list, rows(collection.owner).find(owner), rows(collection.members).find(member));
  }
}

void World::reserve(TableId table, size_t slots) {
  TableState& state = tables_[table];
  const size_t capacity = slots + Rows::kPadding;
  state.rows.live.resize(capacity);
  state.rows.serials.resize(capacity);
  state.zeros = ColumnMemory(capacity, sizeof(int64_t));
  for (const FieldId field : state.fields) {
    Column& column = columns_[field];
    if (isStored(field)) {
      ColumnMemory larger(capacity, column.size);
      std::memcpy(larger.cells(), column.data, size_t{state.rows.slots} * column.size);
      storage_[field].memory = std::move(larger);
    }
    column.data = (isStored(field) ? storage_[field].memory : state.zeros).cells();
    column.live = state.rows.live.data();
  }
  for (const FieldId link : state.incomingLinks)
    if (storage_[link].indexed)
      indexes_[link].resize(slots);
}

const Column& World::reopen(FieldId field) {
  Column& column = columns_[field];
  if (!isStored(field)) {
    storage_[field].memory = ColumnMemory(rows(column.table).live.size(), column.size);
    column.data = storage_[field].memory.cells();
    tables_[column.table].storedFields.push_back(field);
  }
  column.open = true;
  ++storage_[field].version;
  return column;
}

uint64_t World::version(FieldId field) {
  columns_[field].open = false;
  return storage_[field].version;
}

int64_t World::get(FieldId field, Slot row) const {
  const Column& column = columns_[field];
  const int64_t value = column.get(row);
  return column.type.isLink() && !rows(column.type.table()).isLive(value) ? kNoRow : value;
}

void World::set(FieldId field, Slot row, int64_t value) {
  const Column& column = columns_[field];
  const int64_t old = column.get(row);
  if (old == value || !column.live[row])
    return;
  if (storage_[field].indexed)
    relink(field, row, old, value);
  open(field).put(row, value);
}

void World::relink(FieldId link, Slot row, Slot from, Slot to) {
  indexes_[link][from].erase(row);
  if (rows(columns_[link].type.table()).isLive(to))
    indexes_[link][to].insert(row);
}

int64_t World::toLogical(Type type, int64_t value) const {
  if (!type.isLink())
    return value;
  const Rows& table = rows(type.table());
  return table.isLive(value) ? static_cast<int64_t>(table.serials[value]) : Setup::kEmptyLink;
}

int64_t World::fromLogical(Type type, int64_t value) const {
  return !type.isLink() ? value : value < 0 ? kNoRow : rows(type.table()).find(value);
}

Slot World::create(TableId table) {
  Rows& rows = tables_[table].rows;
  if (rows.slots + Rows::kPadding == rows.live.size())
    reserve(table, size_t{rows.slots} + rows.slots / 2 + 16);
  const Slot row = rows.slots++;
  rows.live[row] = 1;
  rows.serials[row] = rows.nextSerial++;
  ++rows.liveCount;
  ++rows.version;
  ++revision_;
  return row;
}

void World::restoreRows(TableId table, std::span<const uint64_t> serials, uint64_t nextSerial) {
  // With room to grow, so that the first day does not copy the table.
  reserve(table, serials.size() + serials.size() / 8 + 1);
  Rows& rows = tables_[table].rows;
  std::ranges::copy(serials, rows.serials.begin() + 1);
  std::fill_n(rows.live.begin() + 1, serials.size(), 1);
  rows.liveCount = serials.size();
  rows.slots = rows.liveCount + 1;
  rows.nextSerial = nextSerial;
  ++rows.version;
}

void World::restoreColumn(FieldId field, std::span<const int64_t> values) {
  const Type type = columns_[field].type;
  if (std::ranges::all_of(values, [&](int64_t value) { return fromLogical(type, value) == 0; }))
    return;
  const Column column = open(field);
  for (Slot row = 1; row <= values.size(); ++row)
    column.put(row, fromLogical(type, values[row - 1]));
  buildIndex(field);
}

void World::destroy(TableId table, Slot row) {
  TableState& state = tables_[table];
  for (const CollectionId id : state.ownedLists) {
    if (row >= lists_[id].sets.size())
      continue;
    const RowSet set = lists_[id].sets[row];
    set.forEach([&](Slot member) { removeMember(id, row, member); });
  }
  // Lists and links keep the slot, and read it as empty, until it is given up.
  for (const CollectionId id : state.containingLists) {
    if (List& list = lists_[id]; row < list.memberships.size()) {
      list.entries -= std::exchange(list.memberships[row], 0);
      ++list.version;
    }
  }
  for (const FieldId field : state.storedFields)
    set(field, row, 0);
  for (const FieldId link : state.incomingLinks)
    if (storage_[link].indexed)
      indexes_[link][row] = {};

  Rows& rows = state.rows;
  rows.live[row] = 0;
  --rows.liveCount;
  ++rows.version;
  ++revision_;
  while (rows.firstLive < rows.slots && !rows.isLive(rows.firstLive))
    ++rows.firstLive;
}

const RowSet& World::members(CollectionId collection, Slot owner) const {
  static const RowSet kNone;
  const Collection& definition = schema_.collections[collection];
  if (definition.kind == Collection::Kind::Linked)
    return linkedTo(definition.link, owner);
  const std::vector<RowSet>& sets = lists_[collection].sets;
  return owner < sets.size() ? sets[owner] : kNone;
}

size_t World::count(CollectionId collection, Slot owner) const {
  const Collection& definition = schema_.collections[collection];
  const Rows& table = rows(definition.members);
  if (definition.kind == Collection::Kind::Table)
    return table.liveCount;
  if (definition.kind == Collection::Kind::Linked)
    return members(collection, owner).size();
  size_t live = 0;
  members(collection, owner).forEach([&](Slot member) { live += table.isLive(member); });
  return live;
}

void World::addMember(CollectionId list, Slot owner, Slot member) {
  if (owner == kNoRow || member == kNoRow)
    return;
  List& stored = lists_[list];
  stored.sets.resize(std::max<size_t>(stored.sets.size(), owner + 1));
  stored.memberships.resize(std::max<size_t>(stored.memberships.size(), member + 1));
  if (stored.sets[owner].insert(member)) {
    ++stored.memberships[member];
    ++stored.entries;
    ++stored.version;
    ++revision_;
  }
}

void World::removeMember(CollectionId list, Slot owner, Slot member) {
  List& stored = lists_[list];
  // A destroyed member's entries have been counted off already.
  if (owner < stored.sets.size() && stored.sets[owner].erase(member) && stored.memberships[member] > 0) {
    --stored.memberships[member];
    --stored.entries;
    ++stored.version;
    ++revision_;
  }
}

void World::buildIndex(FieldId link) {
  if (!storage_[link].indexed)
    return;
  const Column& column = columns_[link];
  const Rows& members = rows(column.table);
  std::vector<RowSet>& index = indexes_[link];
  // A counting sort, since appending to each set in turn would miss the cache for every row.
  std::vector<uint32_t> starts(index.size() + 1);
  members.forEach([&](Slot row) { ++starts[get(link, row)]; });
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), uint32_t{0});
  std::vector<uint32_t> ends = starts;
  std::vector<Slot> sorted(members.liveCount);
  members.forEach([&](Slot row) { sorted[ends[get(link, row)]++] = row; });
  for (Slot target = 1; target < index.size(); ++target)
    index[target] = RowSet(std::span(sorted).subspan(starts[target], ends[target] - starts[target]));
}

void World::unindex(FieldId link) {
  const Column& column = open(link);
  if (storage_[link].indexed)
    storage_[link].indexedAs.assign(column.cells<Slot>(), column.cells<Slot>() + rows(column.table).slots);
}

void World::reindex(FieldId link) {
  const Slot* now = columns_[link].cells<Slot>();
  std::vector<Slot>& before = storage_[link].indexedAs;
  for (Slot row = 1; row < before.size(); ++row)
    if (before[row] != now[row])
      relink(link, row, before[row], now[row]);
  before.clear();
}

} // namespace bsm
