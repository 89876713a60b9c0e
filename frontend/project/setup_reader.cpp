#include "frontend/model/lookups.h"
#include "frontend/project/sheet_reader.h"

#include <variant>

namespace bsm {
namespace {

/// Reads a setup file in the notation of scripts.
class SetupScriptReader {
public:
  SetupScriptReader(const ModelReader& reader, const ProjectFile& file, SetupBuilder& builder)
      : builder_(builder), model_(builder.model), in_(reader.readerOf(file.id)) {}

  void nameRows() {
    for (const Item& item : in_.fileEntries())
      nameRowsOfTable(item);
  }

  void fillRows() {
    for (const RowBlock& row : rows_)
      fillRow(row);
  }

private:
  struct RowBlock {
    const SyntaxNode* node;
    TableId table;
    uint32_t position;
  };

  using GivenKeys = llvm::SmallDenseMap<llvm::StringRef, const SyntaxNode*, 16>;

  void nameRowsOfTable(const Item& item) {
    const TableId table = model_.findTable(item.key);
    if (!table)
      return suggestAmong(in_.keyError(error::kUnknownName, item, "there is no table `{}`", item.key),
                          item.key, model_.tables.keys());
    in_.mention(item.key, Symbol::Kind::Table);
    if (table == kWorld) {
      if (in_.expectBlock(item))
        rows_.push_back({item.node, kWorld, 0});
      return;
    }
    SetupBuilder::Block block = builder_.beginBlock(table, "block");
    for (const Item& row : in_.block(item)) {
      const uint32_t position = builder_.nameRow(in_, row, block);
      if (in_.expectBlock(row))
        rows_.push_back({row.node, table, position});
    }
  }

  /// Reports an item whose key has been given in its block.
  bool isFirst(const Item& item, GivenKeys& given) {
    const auto [first, isNew] = given.try_emplace(item.key, item.node);
    if (!isNew)
      if (Diagnostic* error = in_.keyError(error::kDuplicate, item, "`{}` is already given", item.key))
        error->notes.push_back({"it first stands here", in_.tree().keyRange(*first->second)});
    return isNew;
  }

  void fillRow(const RowBlock& row) {
    GivenKeys given;
    for (const Item& item : in_.entries(*row.node)) {
      if (!isFirst(item, given))
        continue;
      const auto [field, list] = builder_.findTarget(in_, item, row.table);
      if (list)
        builder_.storeList(in_, in_.words(item), list, row.position);
      else if (field && model_.schema.fields[field].key)
        fillKeyed(row, item, field);
      else if (const auto value =
                   field ? builder_.cells.value(in_, item, model_.schema.fields[field].type) : std::nullopt)
        builder_.store(in_, item, field, row.position, *value);
    }
  }

  /// `price = { grain = 20 }`. The keys that it leaves out stay as they are.
  void fillKeyed(const RowBlock& row, const Item& item, FieldId id) {
    const Field& field = model_.schema.fields[id];
    if (!item.isBlock()) {
      in_.valueError(error::kWrongType, item,
                     "`{0}` has a cell for each `{1}`: write `{0} = {{ name = ... }}`", item.key,
                     model_.nameOf(*field.key));
      return;
    }
    GivenKeys given;
    for (const Item& cell : in_.block(item)) {
      if (!isFirst(cell, given))
        continue;
      const std::optional<uint32_t> key = builder_.cells.key(in_, cell, *field.key);
      const std::optional<int64_t> value = builder_.cells.value(in_, cell, field.type);
      if (key && value)
        builder_.storeKeyed(in_, item, id, {row.position, *key, *value});
    }
  }

  SetupBuilder& builder_;
  const Model& model_;
  EntryReader in_;
  std::vector<RowBlock> rows_;
};

} // namespace

void readSetup(const ModelReader& reader) {
  SetupBuilder builder(reader.model, reader.project.settings.limits);
  std::deque<std::variant<SetupScriptReader, SheetReader>> files;
  for (const ProjectFile& file : reader.project.files) {
    if (file.content == Content::Setup && isSheetName(file.relativePath))
      files.emplace_back(std::in_place_type<SheetReader>, reader, file, builder);
    else if (file.content == Content::Setup)
      files.emplace_back(std::in_place_type<SetupScriptReader>, reader, file, builder);
  }
  for (auto& file : files)
    std::visit([](auto& each) { each.nameRows(); }, file);
  for (auto& file : files)
    std::visit([](auto& each) { each.fillRows(); }, file);
  builder.finish();
}

} // namespace bsm
