#include "frontend/model/cell_reader.h"
#include "frontend/model/lookups.h"
#include "frontend/project/model_reader.h"

#include <map>
#include <set>

namespace bsm {
namespace {

/// Sorts the cells. Of those for one row and key, a later file's stands.
void keepLastOfEach(std::vector<Setup::KeyedCell>& cells) {
  const auto place = [](const Setup::KeyedCell& cell) { return std::pair(cell.row, cell.key); };
  std::ranges::reverse(cells);
  std::ranges::stable_sort(cells, {}, place);
  cells.erase(std::ranges::unique(cells, {}, place).begin(), cells.end());
}

/// Every row is named first, so that a link may point at a later one.
class SetupReader {
public:
  explicit SetupReader(const ModelReader& reader)
      : model_(reader.model), schema_(model_.schema), setup_(model_.setup), cells_(model_),
        files_(reader.readersOf(Content::Setup)), mostRows_(reader.project.settings.limits.tableRows),
        mostMb_(reader.project.settings.limits.worldMb) {}

  void read() && {
    setup_.rowNames.resize(schema_.tables.size());
    setup_.rowNames[kWorld] = {"world"};
    for (EntryReader& in : files_)
      for (const Item& item : in.fileEntries())
        nameRows(in, item);
    setup_.columns.resize(schema_.fields.size());
    for (const RowBlock& row : rows_)
      fillRow(row);
    for (auto& [field, cells] : setup_.keyedCells)
      keepLastOfEach(cells);
    setup_.lists.resize(schema_.collections.size());
    for (const auto& [owner, members] : lists_)
      for (const uint32_t member : members)
        setup_.lists[owner.first].emplace_back(owner.second, member);
  }

private:
  struct RowBlock {
    EntryReader* in;
    const SyntaxNode* node;
    TableId table;
    uint32_t serial;
  };

  using GivenKeys = llvm::SmallDenseMap<llvm::StringRef, const SyntaxNode*, 16>;

  void nameRows(EntryReader& in, const Item& item) {
    const TableId table = model_.findTable(item.key);
    if (!table)
      return suggestAmong(in.keyError(error::kUnknownName, item, "there is no table `{}`", item.key),
                          item.key, model_.tables.keys());
    in.mention(item.key, Symbol::Kind::Table);
    if (table == kWorld) {
      if (in.expectBlock(item))
        rows_.push_back({&in, item.node, kWorld, 0});
      return;
    }
    std::vector<std::string>& names = setup_.rowNames[table];
    const size_t firstNew = names.size();
    llvm::DenseSet<uint32_t> reopened;
    for (const Item& row : in.block(item)) {
      in.declare(row.key, Symbol::Kind::Row, item.key, Type::link(table));
      const auto [entry, isNew] = model_.rows[table].try_emplace(row.key, names.size());
      if (isNew)
        names.push_back(row.key.str());
      if (isNew && names.size() == mostRows_ + 1)
        in.keyError(error::kTooLarge, row, "this row passes the limit `table_rows` of {}", mostRows_);
      else if (row.key.starts_with("~") || row.key.equals_insensitive("none"))
        in.keyError(error::kDuplicate, row, "`none`, and names that start with `~`, are the language's own");
      else if (!isNew && (entry->second >= firstNew || !reopened.insert(entry->second).second))
        in.keyError(error::kDuplicate, row, "this block already has a row `{}`", row.key);
      if (in.expectBlock(row))
        rows_.push_back({&in, row.node, table, entry->second});
    }
  }

  /// Reports an item whose key has been given in its block.
  static bool isFirst(EntryReader& in, const Item& item, GivenKeys& given) {
    const auto [first, isNew] = given.try_emplace(item.key, item.node);
    if (!isNew)
      if (Diagnostic* error = in.keyError(error::kDuplicate, item, "`{}` is already given", item.key))
        error->notes.push_back({"it first stands here", in.tree().keyRange(*first->second)});
    return isNew;
  }

  void fillRow(const RowBlock& row) {
    EntryReader& in = *row.in;
    GivenKeys given;
    for (const Item& item : in.entries(*row.node)) {
      const FieldId field = isFirst(in, item, given) ? findField(row, item) : FieldId();
      if (!field)
        continue;
      if (schema_.fields[field].key)
        fillKeyed(row, item, field);
      else if (const std::optional<int64_t> value = cells_.value(in, item, schema_.fields[field].type);
               value && makeColumn(in, item, field))
        setup_.columns[field][row.serial] = *value;
    }
  }

  /// `price = { grain = 20 }`. The keys that it leaves out stay as they are.
  void fillKeyed(const RowBlock& row, const Item& item, FieldId id) {
    EntryReader& in = *row.in;
    const Field& field = schema_.fields[id];
    if (!item.isBlock()) {
      in.valueError(error::kWrongType, item,
                    "`{0}` has a cell for each `{1}`: write `{0} = {{ name = ... }}`", item.key,
                    model_.nameOf(*field.key));
      return;
    }
    GivenKeys given;
    for (const Item& cell : in.block(item)) {
      if (!isFirst(in, cell, given))
        continue;
      const std::optional<uint32_t> key = cells_.key(in, cell, *field.key);
      const std::optional<int64_t> value = cells_.value(in, cell, field.type);
      if (key && value && takeBytes(in, item, sizeof(Setup::KeyedCell)))
        setup_.keyedCells[id].push_back({row.serial, *key, *value});
    }
  }

  /// A field that no row gives takes no memory. False if this one would take too much.
  bool makeColumn(EntryReader& in, const Item& item, FieldId id) {
    const Field& field = schema_.fields[id];
    const size_t rows = setup_.rowNames[field.table].size();
    if (setup_.columns[id].empty() && takeBytes(in, item, rows * sizeof(int64_t)))
      setup_.columns[id].resize(rows, field.type.isLink() ? Setup::kEmptyLink : field.initial);
    return !setup_.columns[id].empty();
  }

  /// False once the setup is too large, which is reported once.
  bool takeBytes(EntryReader& in, const Item& item, uint64_t bytes) {
    const uint64_t most = mostMb_ << 20;
    if (bytes_ > most)
      return false;
    bytes_ += bytes;
    if (bytes_ > most)
      in.keyError(error::kTooLarge, item, "with this field, the setup passes the limit `world_mb` of {}",
                  mostMb_);
    return bytes_ <= most;
  }

  /// Reads the item itself if it is a list.
  FieldId findField(const RowBlock& row, const Item& item) {
    EntryReader& in = *row.in;
    const FieldId field = model_.findField(item.key, row.table);
    const bool isField = field && (!item.isBlock() || schema_.fields[field].key);
    const CollectionId id = isField ? CollectionId() : model_.findCollection(item.key, row.table);
    if (!id || !schema_.collections[id].owner)
      return lookUpField(in, model_, item, in.keyRange(item), item.key, row.table);
    const Collection& list = schema_.collections[id];
    in.mention(item.key, Symbol::Kind::Collection, model_.nameOf(row.table), Type::link(list.members));
    if (list.kind == Collection::Kind::Linked) {
      in.keyError(error::kWrongType, item, "`{}` follows from `{}.{}`; set that instead", item.key,
                  model_.nameOf(list.members), schema_.fields[list.link].name);
      return {};
    }
    std::set<uint32_t>& members = lists_[{id, row.serial}] = {};
    for (const Item& member : in.words(item))
      if (const std::optional<int64_t> serial = cells_.link(in, member, list.members);
          serial > Setup::kEmptyLink)
        members.insert(*serial);
    return {};
  }

  Model& model_;
  const Schema& schema_;
  Setup& setup_;
  CellReader cells_;
  std::deque<EntryReader> files_;
  uint64_t mostRows_;
  uint64_t mostMb_;
  uint64_t bytes_ = 0;
  std::vector<RowBlock> rows_;
  std::map<std::pair<CollectionId, uint32_t>, std::set<uint32_t>> lists_;
};

} // namespace

void readSetup(const ModelReader& reader) { SetupReader(reader).read(); }

} // namespace bsm
