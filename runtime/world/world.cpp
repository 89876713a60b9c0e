#include "runtime/world/world.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <numeric>

namespace bsm {
namespace {

/// Of a table's stored columns, only the first ask for huge pages.
constexpr size_t kColumnsOnHugePages = 32;
/// A row's serial and its mark, and each collection or list that it owns.
constexpr uint64_t kBytesOfARow = 9;
constexpr uint64_t kBytesOfASet = 40;

} // namespace

Slot Rows::slotFrom(uint64_t serial) const {
  return std::lower_bound(serials.begin() + 1, serials.begin() + slots, serial) - serials.begin();
}

Slot Rows::find(uint64_t serial) const {
  // Until slots are given up, a row's slot follows from its serial.
  Slot slot = static_cast<Slot>(serial + 1);
  if (slot >= slots || serials[slot] != serial)
    slot = slotFrom(serial);
  return slot < slots && serials[slot] == serial && isLive(slot) ? slot : kNoRow;
}

World::World(const Schema& schema) : schema_(schema), columns_(schema.fields.size()) { clear(); }

void World::clear() {
  tables_ = IdVector<TableId, TableState>(schema_.tables.size());
  storage_ = IdVector<FieldId, Storage>(schema_.fields.size());
  indexes_ = IdVector<FieldId, std::vector<RowSet>>(schema_.fields.size());
  lists_ = IdVector<CollectionId, List>(schema_.collections.size());
  bytes_ = denseHiddenCells_ = 0;
  describeColumns();
  for (const CollectionId id : schema_.collections.ids()) {
    const Collection& collection = schema_.collections[id];
    if (collection.kind == Collection::Kind::Linked) {
      storage_[collection.link].indexed = true;
    } else if (collection.kind == Collection::Kind::List) {
      tables_[collection.owner].ownedLists.push_back(id);
      tables_[collection.members].containingLists.push_back(id);
    }
  }
  for (const TableId id : schema_.tables.ids()) {
    TableState& table = tables_[id];
    table.rowBytes = kBytesOfARow + kBytesOfASet * table.ownedLists.size();
    for (const FieldId field : table.fields)
      table.rowBytes += columns_[field].isHidden ? 0 : columns_[field].size;
    for (const FieldId link : table.incomingLinks)
      table.rowBytes += storage_[link].indexed ? kBytesOfASet : 0;
    reserve(id, 1);
  }
  for (const FieldId id : schema_.fields.ids())
    if (schema_.fields[id].key)
      fitKeyed(id);
}

void World::describeColumns() {
  for (const FieldId id : schema_.fields.ids()) {
    const Field& field = schema_.fields[id];
    columns_[id] = {.size = static_cast<uint8_t>(cellSize(field.type)),
                    .isHidden = field.type.isNumeric() && field.table != kWorld && !field.key,
                    .table = field.table,
                    .type = field.type};
    if (field.key) {
      describeKeyed(id);
      continue;
    }
    tables_[field.table].fields.push_back(id);
    if (field.initial != 0)
      tables_[field.table].fieldsWithDefaults.push_back(id);
    if (field.type.isLink())
      tables_[field.type.table()].incomingLinks.push_back(id);
  }
  for (const Table& table : schema_.tables) {
    std::vector<FieldId> visible = table.fields;
    if (const std::optional<Population>& population = table.population) {
      const std::array own{population->size, population->place};
      llvm::append_range(visible, llvm::concat<const FieldId>(own, population->traits, population->sums,
                                                              population->averages));
      for (const FieldId key : llvm::concat<const FieldId>(population->traits, llvm::drop_begin(own))) {
        columns_[key].isKey = true;
        // Groups become alike when a row that a trait links to is destroyed.
        storage_[key].indexed = columns_[key].type.isLink();
      }
    }
    for (const FieldId field : visible)
      columns_[field].isHidden = false;
  }
}

void World::describeKeyed(FieldId id) {
  const Field& field = schema_.fields[id];
  tables_[field.table].keyedFields.push_back(id);
  if (field.key->isLink() && field.key->table() != field.table)
    tables_[field.key->table()].keyedFields.push_back(id);
  if (field.type.isLink() && field.type.table() != field.table && field.type != field.key)
    tables_[field.type.table()].incomingKeyedLinks.push_back(id);
}

size_t World::width(TableId table) const {
  const TableState& state = tables_[table];
  return state.fields.size() + state.incomingLinks.size() + state.ownedLists.size() +
         state.containingLists.size() + keyedShareOfNewRow(table).cells;
}

void World::populate(const Setup& setup) {
  const Schema& schema = schema_;
  for (const TableId table : schema.tables.ids()) {
    std::vector<uint64_t> serials(setup.rowNames[table].size());
    std::iota(serials.begin(), serials.end(), 0);
    restoreRows(table, serials, serials.size());
  }
  for (const FieldId field : schema.fields.ids()) {
    const Field& declared = schema.fields[field];
    if (!setup.columns[field].empty())
      restoreColumn(field, setup.columns[field]);
    else if (declared.initial != 0 && !declared.key)
      restoreColumn(field, std::vector(rows(declared.table).liveCount, declared.initial));
  }
  for (const auto& [field, cells] : setup.keyedCells) {
    const Field& declared = schema.fields[field];
    for (const auto& [row, key, value] : cells)
      set(field, rows(declared.table).find(row), fromLogical(*declared.key, key),
          fromLogical(declared.type, value));
  }
  for (const CollectionId list : schema.collections.ids()) {
    const Collection& collection = schema.collections[list];
    for (const auto& [owner, member] : setup.lists[list])
      addMember(list, rows(collection.owner).find(owner), rows(collection.members).find(member));
  }
}

void World::reserve(TableId table, size_t slots) {
  TableState& state = tables_[table];
  const size_t capacity = slots + Rows::kPadding;
  const size_t before = state.rows.live.size();
  const auto fit = [](auto& items, size_t size) {
    items.reserve(size);
    items.resize(size);
    items.shrink_to_fit();
  };
  fit(state.rows.live, capacity);
  fit(state.rows.serials, capacity);
  state.rows.liveBits.resize(capacity);
  state.zeros = ColumnMemory(capacity, sizeof(int64_t));
  for (const FieldId field : state.fields) {
    Column& column = columns_[field];
    column.live = state.rows.live.data();
    if (!storage_[field].memory.cells())
      column.data = state.zeros.cells();
    else if (column.isHidden)
      denseHiddenCells_ += capacity - before;
  }
  for (const FieldId field : state.keyedFields) {
    const Rows* keys = keyRows(field);
    columns_[field].live = rows(columns_[field].table).live.data();
    columns_[field].liveKeys = keys ? keys->live.data() : nullptr;
  }
  for (const auto [position, field] : llvm::enumerate(state.storedFields)) {
    Column& column = columns_[field];
    if (!column.sparse) {
      ColumnMemory resized(capacity, column.size, position < kColumnsOnHugePages);
      resized.fill(column.data, size_t{state.rows.slots} * column.size);
      column.data = resized.cells();
      storage_[field].memory = std::move(resized);
    }
    if (column.isHidden)
      arrange(field);
  }
  for (const FieldId link : state.incomingLinks)
    if (storage_[link].indexed)
      fit(indexes_[link], slots);
}

void World::fillWithRows(TableId table, uint32_t count) {
  TableState& state = tables_[table];
  Rows& rows = state.rows;
  std::fill_n(rows.live.begin(), rows.slots, 0);
  std::fill_n(rows.live.begin() + 1, count, 1);
  rows.liveBits = {};
  rows.liveBits.resize(rows.live.size());
  for (Slot row = 1; row <= count; ++row)
    rows.liveBits.insert(row);
  rows.liveCount = count;
  rows.slots = count + 1;
  rows.firstLive = 1;
  state.regrouped.all = true;
  ++revision_;
}

const Column& World::touch(FieldId field) {
  Column& column = columns_[field];
  if (!isStored(field)) {
    TableState& table = tables_[column.table];
    storage_[field].memory =
        ColumnMemory(table.rows.live.size(), column.size, table.storedFields.size() < kColumnsOnHugePages);
    column.data = storage_[field].memory.cells();
    table.storedFields.push_back(field);
  }
  ++storage_[field].version;
  return column;
}

const Column& World::reopen(FieldId field) {
  touch(field);
  columns_[field].open = true;
  return columns_[field];
}

uint64_t World::version(FieldId field) {
  columns_[field].open = false;
  return storage_[field].version;
}

int64_t World::get(FieldId field, Slot row) const {
  const Column& column = columns_[field];
  const int64_t value = column.sparse ? column.number(row) : column.get(row);
  return column.type.isLink() && !rows(column.type.table()).isLive(value) ? kNoRow : value;
}

void World::set(FieldId field, Slot row, int64_t value) {
  const Column& column = columns_[field];
  if (!column.live[row])
    return;
  if (column.isHidden)
    return changeHidden(field, row, value);
  if (column.isKey && column.get(row) != value)
    noteRegrouped(column.table, row);
  change(field, row, value);
}

void World::change(FieldId field, Slot row, int64_t value) {
  const Column& column = columns_[field];
  if (column.isHidden)
    return changeHidden(field, row, value);
  const int64_t old = column.get(row);
  if (old == value)
    return;
  if (storage_[field].indexed)
    relink(field, row, old, value);
  (column.isKey ? touch(field) : open(field)).put(row, value);
}

void World::noteRegrouped(TableId table, Slot group) {
  constexpr size_t kFewGroups = 1024;
  Regrouped& regrouped = tables_[table].regrouped;
  regrouped.all |= regrouped.groups.size() > rows(table).liveCount + kFewGroups;
  if (!regrouped.all)
    regrouped.groups.push_back(group);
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
  if (rows.slots + Rows::kPadding == rows.live.size()) {
    constexpr uint64_t kLargestGrowth = 256 << 20;
    reserve(table, rows.slots + std::min<size_t>(rows.slots / 2, kLargestGrowth / rowBytes(table)) + 16);
  }
  const Slot row = rows.slots++;
  rows.live[row] = 1;
  rows.liveBits.insert(row);
  bytes_ += rowBytes(table) + keyedShareOfNewRow(table).bytes;
  rows.serials[row] = rows.nextSerial++;
  ++rows.liveCount;
  ++rows.version;
  ++revision_;
  for (const FieldId field : tables_[table].fieldsWithDefaults)
    change(field, row, schema_.fields[field].initial);
  resetKeyed(table, row, /*toInitial=*/true);
  return row;
}

void World::restoreRows(TableId table, std::span<const uint64_t> serials, uint64_t nextSerial) {
  // With room to grow, so that the first day does not copy the table.
  reserve(table, serials.size() + serials.size() / 8 + 1);
  Rows& rows = tables_[table].rows;
  std::ranges::copy(serials, rows.serials.begin() + 1);
  fillWithRows(table, serials.size());
  bytes_ += serials.size() * rowBytes(table) + keyedShare(table, serials.size()).bytes;
  for (const FieldId field : tables_[table].keyedFields)
    fillKeyed(field);
  rows.nextSerial = nextSerial;
  ++rows.version;
}

void World::restoreColumn(FieldId field, std::span<const int64_t> values) {
  const Type type = columns_[field].type;
  if (std::ranges::all_of(values, [&](int64_t value) { return fromLogical(type, value) == 0; }))
    return;
  if (columns_[field].isHidden) {
    for (Slot row = 1; row <= values.size(); ++row)
      changeHidden(field, row, values[row - 1]);
    return;
  }
  const Column column = touch(field);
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
  for (const CollectionId id : state.containingLists) {
    const RowSet owners = lists_[id].owners.lookup(row);
    owners.forEach([&](Slot owner) { removeMember(id, owner, row); });
  }
  for (const FieldId field : state.storedFields)
    change(field, row, 0);
  resetKeyed(table, row, /*toInitial=*/false);
  // Links keep the slot, and read it as empty, until it is given up.
  for (const FieldId link : state.incomingLinks) {
    if (!storage_[link].indexed)
      continue;
    const RowSet linked = std::exchange(indexes_[link][row], {});
    if (const Column& column = columns_[link]; column.isKey)
      linked.forEach([&](Slot group) { noteRegrouped(column.table, group); });
  }

  Rows& rows = state.rows;
  rows.live[row] = 0;
  rows.liveBits.erase(row);
  --rows.liveCount;
  bytes_ -= state.rowBytes + keyedShareOfNewRow(table).bytes;
  ++rows.version;
  ++revision_;
  if (row == rows.firstLive)
    rows.firstLive = rows.liveFrom(row);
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
  return definition.kind == Collection::Kind::Table ? rows(definition.members).liveCount
                                                    : members(collection, owner).size();
}

void World::addMember(CollectionId list, Slot owner, Slot member) {
  if (owner == kNoRow || member == kNoRow)
    return;
  List& stored = lists_[list];
  stored.sets.resize(std::max<size_t>(stored.sets.size(), owner + 1));
  if (stored.sets[owner].insert(member)) {
    stored.owners[member].insert(owner);
    ++stored.entries;
    bytes_ += kListEntryBytes;
    ++stored.version;
    ++revision_;
  }
}

void World::removeMember(CollectionId list, Slot owner, Slot member) {
  List& stored = lists_[list];
  if (owner >= stored.sets.size() || !stored.sets[owner].erase(member))
    return;
  RowSet& owners = stored.owners[member];
  owners.erase(owner);
  if (owners.chunks().empty())
    stored.owners.erase(member);
  // A map keeps the room that it once needed.
  if (constexpr size_t kLargeMap = 1 << 16;
      --stored.entries == 0 && stored.owners.getMemorySize() > kLargeMap)
    stored.owners = llvm::DenseMap<Slot, RowSet>();
  bytes_ -= kListEntryBytes;
  ++stored.version;
  ++revision_;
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
  tables_[column.table].regrouped.all |= column.isKey;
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
  columns_[link].open = false;
}

} // namespace bsm
