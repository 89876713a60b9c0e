#include "frontend/model/lookups.h"
#include "frontend/project/model_reader.h"

#include <map>

namespace bsm {
namespace {

/// Every row is named first, so that a link may point at a later one.
class SetupReader {
public:
  explicit SetupReader(const ModelReader& reader)
      : model_(reader.model), schema_(model_.schema), setup_(model_.setup),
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

  void fillRow(const RowBlock& row) {
    EntryReader& in = *row.in;
    llvm::SmallDenseMap<llvm::StringRef, const SyntaxNode*, 16> given;
    for (const Item& item : in.entries(*row.node)) {
      if (const auto [first, isNew] = given.try_emplace(item.key, item.node); !isNew) {
        if (Diagnostic* error = in.keyError(error::kDuplicate, item, "`{}` is already given", item.key))
          error->notes.push_back({"it first stands here", in.tree().keyRange(*first->second)});
      } else if (const FieldId field = findField(row, item)) {
        if (const std::optional<int64_t> value = cell(in, item, schema_.fields[field].type))
          if (makeColumn(in, item, field))
            setup_.columns[field][row.serial] = *value;
      }
    }
  }

  /// A field that no row gives takes no memory. False if this one would take too much.
  bool makeColumn(EntryReader& in, const Item& item, FieldId id) {
    const Field& field = schema_.fields[id];
    const size_t rows = setup_.rowNames[field.table].size();
    if (!setup_.columns[id].empty() || bytes_ > mostMb_ << 20)
      return !setup_.columns[id].empty();
    bytes_ += rows * sizeof(int64_t);
    if (bytes_ > mostMb_ << 20) {
      in.keyError(error::kTooLarge, item, "with this field, the setup passes the limit `world_mb` of {}",
                  mostMb_);
      return false;
    }
    setup_.columns[id].resize(rows, field.type.isLink() ? Setup::kEmptyLink : 0);
    return true;
  }

  /// Reads the item itself if it is a list.
  FieldId findField(const RowBlock& row, const Item& item) {
    EntryReader& in = *row.in;
    const CollectionId id = item.isBlock() || !model_.findField(item.key, row.table)
                                ? model_.findCollection(item.key, row.table)
                                : CollectionId();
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
      if (const std::optional<int64_t> serial = link(in, member, list.members); serial > Setup::kEmptyLink)
        members.insert(*serial);
    return {};
  }

  std::optional<int64_t> cell(EntryReader& in, const Item& item, Type type) {
    in.expect(item, type);
    if (type.isNumeric()) {
      const std::optional<Fixed> number = in.number(item);
      if (number && type.kind == Type::Kind::Int && !number->isWhole())
        in.valueError(error::kWrongType, item, "`{}` is an `int`, so it cannot hold {}", item.key,
                      number->toString());
      return number ? std::optional(number->raw) : std::nullopt;
    }
    if (type.kind == Type::Kind::Bool)
      return in.flag(item);
    if (!in.word(item))
      return std::nullopt;
    if (type.isLink())
      return link(in, item, type.table());
    in.mention(item.value, Symbol::Kind::EnumValue, schema_.enums[type.enumId()].name, type);
    return position(in, item, item.value, type, model_.enumValues[type.enumId()]);
  }

  std::optional<int64_t> link(EntryReader& in, const Item& item, TableId table) {
    if (item.value.equals_insensitive("none"))
      return Setup::kEmptyLink;
    if (table == kWorld && item.value.equals_insensitive("world"))
      return 0;
    const auto [prefix, rest] = item.value.split(':');
    const llvm::StringRef name = !rest.empty() && prefix == model_.nameOf(table) ? rest : item.value;
    in.mention(name, Symbol::Kind::Row, model_.nameOf(table), Type::link(table));
    return position(in, item, name, Type::link(table), model_.rows[table]);
  }

  std::optional<int64_t> position(EntryReader& in, const Item& item, llvm::StringRef name, Type type,
                                  const llvm::StringMap<uint32_t>& names) {
    if (const auto found = names.find(name); found != names.end())
      return found->second;
    const auto has = [&](const llvm::StringMap<uint32_t>& others) { return others.contains(name); };
    const bool isOtherType = Fixed::isLiteral(name) || parseFlag(name) || llvm::any_of(model_.rows, has) ||
                             llvm::any_of(model_.enumValues, has);
    Diagnostic* error = in.valueError(isOtherType ? error::kWrongType : error::kUnknownName, item,
                                      "`{}` is not {}", name, model_.describe(type));
    // Searching a million names for each of a million mistakes would never end.
    if (constexpr size_t kMostSuggestions = 20; !isOtherType && ++suggestions_ <= kMostSuggestions)
      suggestAmong(error, name, names.keys());
    return std::nullopt;
  }

  Model& model_;
  const Schema& schema_;
  Setup& setup_;
  std::deque<EntryReader> files_;
  uint64_t mostRows_;
  uint64_t mostMb_;
  uint64_t bytes_ = 0;
  std::vector<RowBlock> rows_;
  std::map<std::pair<CollectionId, uint32_t>, std::set<uint32_t>> lists_;
  size_t suggestions_ = 0;
};

} // namespace

void readSetup(const ModelReader& reader) { SetupReader(reader).read(); }

} // namespace bsm
