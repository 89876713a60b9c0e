#include "frontend/project/setup_builder.h"

#include "frontend/model/lookups.h"

namespace bsm {
namespace {

/// Sorts the cells. Of those for one row and key, a later file's stands.
void keepLastOfEach(std::vector<Setup::KeyedCell>& cells) {
  const auto place = [](const Setup::KeyedCell& cell) { return std::pair(cell.row, cell.key); };
  std::ranges::reverse(cells);
  std::ranges::stable_sort(cells, {}, place);
  cells.erase(std::ranges::unique(cells, {}, place).begin(), cells.end());
}

} // namespace

SetupBuilder::SetupBuilder(Model& model, const Limits& limits)
    : model(model), cells(model), schema_(model.schema), setup_(model.setup), limits_(limits) {
  setup_.rowNames.resize(schema_.tables.size());
  setup_.rowNames[kWorld] = {"world"};
  setup_.columns.resize(schema_.fields.size());
  setup_.lists.resize(schema_.collections.size());
}

uint32_t SetupBuilder::nameRow(EntryReader& in, const Item& item, Block& block) {
  std::vector<std::string>& names = setup_.rowNames[block.table];
  in.declare(item.key, Symbol::Kind::Row, model.nameOf(block.table), Type::link(block.table));
  const auto [entry, isNew] = model.rows[block.table].try_emplace(item.key, names.size());
  if (isNew)
    names.push_back(item.key.str());
  if (isNew && names.size() == limits_.tableRows + 1)
    in.keyError(error::kTooLarge, item, "this row passes the limit `table_rows` of {}", limits_.tableRows);
  else if (item.key.starts_with("~") || item.key.equals_insensitive("none"))
    in.keyError(error::kDuplicate, item, "`none`, and names that start with `~`, are the language's own");
  else if (!isNew && (entry->second >= block.firstNew || !block.reopened.insert(entry->second).second))
    in.keyError(error::kDuplicate, item, "this {} already has a row `{}`", block.noun, item.key);
  return entry->second;
}

SetupBuilder::Target SetupBuilder::findTarget(EntryReader& in, const Item& item, TableId table) const {
  const FieldId field = model.findField(item.key, table);
  const bool isField = field && (!item.isBlock() || schema_.fields[field].key);
  const CollectionId id = isField ? CollectionId() : model.findCollection(item.key, table);
  if (!id || !schema_.collections[id].owner)
    return {lookUpField(in, model, item, in.keyRange(item), item.key, table)};
  const Collection& list = schema_.collections[id];
  in.mention(item.key, Symbol::Kind::Collection, model.nameOf(table), Type::link(list.members));
  if (list.kind == Collection::Kind::List)
    return {.list = id};
  in.keyError(error::kWrongType, item, "`{}` follows from `{}.{}`; set that instead", item.key,
              model.nameOf(list.members), schema_.fields[list.link].name);
  return {};
}

void SetupBuilder::store(EntryReader& in, const Item& item, FieldId field, uint32_t row, int64_t value) {
  std::vector<int64_t>& column = setup_.columns[field];
  // A field that no row gives takes no memory.
  if (column.empty()) {
    const Field& declared = schema_.fields[field];
    const size_t rows = setup_.rowNames[declared.table].size();
    if (!takeBytes(in, item, rows * sizeof(int64_t)))
      return;
    column.resize(rows, declared.type.isLink() ? Setup::kEmptyLink : declared.initial);
  }
  column[row] = value;
}

void SetupBuilder::storeKeyed(EntryReader& in, const Item& item, FieldId field, Setup::KeyedCell cell) {
  if (takeBytes(in, item, sizeof(cell)))
    setup_.keyedCells[field].push_back(cell);
}

void SetupBuilder::storeList(EntryReader& in, llvm::ArrayRef<Item> members, CollectionId list, uint32_t row) {
  GivenList& given = lists_[list];
  given.parts.resize(std::max<size_t>(given.parts.size(), row + 1));
  const size_t first = given.members.size();
  for (const Item& member : members)
    if (const std::optional<int64_t> position = cells.link(in, member, schema_.collections[list].members);
        position > Setup::kEmptyLink)
      given.members.push_back(*position);
  given.parts[row] = {first, given.members.size() - first};
}

bool SetupBuilder::takeBytes(EntryReader& in, const Item& item, uint64_t bytes) {
  const uint64_t most = limits_.worldMb << 20;
  if (bytes_ > most)
    return false;
  bytes_ += bytes;
  if (bytes_ > most)
    in.keyError(error::kTooLarge, item, "with this field, the setup passes the limit `world_mb` of {}",
                limits_.worldMb);
  return bytes_ <= most;
}

void SetupBuilder::finish() {
  for (auto& [field, given] : setup_.keyedCells)
    keepLastOfEach(given);
  for (auto& [list, given] : lists_) {
    auto& entries = setup_.lists[list];
    for (const auto& [row, part] : llvm::enumerate(given.parts)) {
      const std::span members = std::span(given.members).subspan(part.first, part.second);
      std::ranges::sort(members);
      for (const uint32_t member : members)
        entries.emplace_back(row, member);
    }
    entries.erase(llvm::unique(entries), entries.end());
  }
}

} // namespace bsm
