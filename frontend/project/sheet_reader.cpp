#include "frontend/project/sheet_reader.h"

#include "frontend/project/digest.h"
#include "frontend/syntax/sheet_number.h"
#include "support/suggest.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace bsm {
namespace {

/// Whether a script could spell it, and a list could hold it.
bool isRowName(llvm::StringRef text) {
  return !text.empty() && llvm::all_of(text, [](char c) {
    return llvm::isAlnum(c) || c == '_' || !llvm::isASCII(c) || llvm::StringRef("-.:'~").contains(c);
  });
}

bool startsWithHash(llvm::StringRef cell) { return cell.starts_with('#'); }

} // namespace

SheetReader::SheetReader(const ModelReader& reader, const ProjectFile& file, SetupBuilder& builder)
    : builder_(builder), model_(builder.model), diagnostics_(reader.diagnostics),
      in_(reader.store[file.id].reader(errors_)) {
  in_.inspecting = reader.inspecting;
  table_ = findTable(llvm::sys::path::stem(file.relativePath));
  if (!table_ || !reader.store[file.id].syntaxErrors.empty())
    return;
  const llvm::StringRef text = in_.tree().text;
  sheet_ = findHeader(text);
  if (sheet_)
    cells_.emplace(model_, builder.cells, in_, sheet_->rows.separator());
  else
    error(error::kSyntax, text.take_front(0),
          "this sheet has no header: a row with a column `id`, parted by commas, semicolons or tabs");
}

TableId SheetReader::findTable(llvm::StringRef fileName) {
  const TableId table = model_.findTable(AnyCase(model_.tables.keys()).spell(fileName));
  // Not a suggestion, which would be put into the file's text.
  if (!table)
    in_.report(
        error::kUnknownName, {in_.tree().file},
        withSuggestion(formatted("a sheet is named after its table, and there is no table `{}`", fileName),
                       closestName(fileName, model_.tables.keys())));
  return table;
}

bool SheetReader::nextRow(CsvReader& rows) {
  muteAfterManyErrors();
  while (rows.next(row_))
    if (!startsWithHash(cellAt(sheet_->idColumn)))
      return true;
  return false;
}

llvm::StringRef SheetReader::cellAt(size_t position) const {
  return position < row_.size() ? row_[position].text : row_.back().text.take_back(0);
}

/// One mistake in a formula can spoil a million cells.
void SheetReader::muteAfterManyErrors() {
  constexpr size_t kMostErrors = 100;
  if (errors_.size() >= kMostErrors && !std::exchange(in_.muted, true))
    errors_.back().notes.push_back({"no more of this sheet's errors are shown"});
}

void SheetReader::nameRows() {
  if (!sheet_)
    return;
  SetupBuilder::Block block = builder_.beginBlock(table_, "sheet");
  llvm::StringRef last;
  for (CsvReader rows = sheet_->rows; nextRow(rows); last = cellAt(sheet_->idColumn))
    positions_.push_back(nameRow(block));
  if (positions_.size() > 1 && llvm::is_contained({"total", "totals", "sum"}, last.lower()))
    error(error::kSyntax, last,
          "this looks like a row of totals: write `#{}` to pass over it, or move it up if it is {}", last,
          model_.describe(Type::link(table_)));
}

std::optional<uint32_t> SheetReader::nameRow(SetupBuilder::Block& block) {
  if (hasStrayCell())
    return std::nullopt;
  const llvm::StringRef id = cellAt(sheet_->idColumn);
  if (id.empty()) {
    error(error::kSyntax, id, "this row has no `id`");
  } else if (table_ == kWorld) {
    if (id.equals_insensitive("world"))
      return 0;
    error(error::kUnknownName, id, "the world's one row has the id `world`");
  } else if (!isRowName(id)) {
    error(error::kSyntax, id, "an `id` is one word, of letters, digits and `_`");
  } else {
    SyntaxNode node;
    return builder_.nameRow(in_, cells_->itemOf(node, id, id), block);
  }
  return std::nullopt;
}

/// Reports one that is malformed, or under no column's name.
bool SheetReader::hasStrayCell() {
  const CsvRow& header = sheet_->header;
  for (const auto [position, cell] : llvm::enumerate(row_)) {
    if (cell.isMalformed)
      error(error::kSyntax, cell.text.take_front(1), "this quote is not closed at the end of its cell");
    else if (!cell.text.empty() && (position >= header.size() || header[position].text.empty()))
      error(error::kSyntax, cell.text, "the header names no column for this cell");
    else
      continue;
    return true;
  }
  return false;
}

/// By name, so that their order in the sheet does not reach its digest.
std::vector<SheetReader::Column> SheetReader::readHeader() {
  std::vector<llvm::StringRef> names;
  for (const FieldId field : model_.schema.tables[table_].fields)
    names.emplace_back(model_.schema.fields[field].name);
  for (const Collection& collection : model_.schema.collections)
    if (collection.owner == table_)
      names.emplace_back(collection.name);
  const AnyCase spellings(names);
  std::map<std::string, Column> byName;
  for (const auto [position, cell] : llvm::enumerate(sheet_->header)) {
    muteAfterManyErrors();
    if (position == sheet_->idColumn || cell.text.empty() || startsWithHash(cell.text))
      continue;
    if (const std::optional<Column> column = readColumn(position, spellings);
        column && !byName.emplace(column->name, *column).second)
      error(error::kDuplicate, cell.text, "this sheet already has a column `{}`", column->name);
  }
  std::vector<Column> columns;
  llvm::append_range(columns, llvm::make_second_range(byName));
  return columns;
}

std::optional<SheetReader::Column> SheetReader::readColumn(size_t position, const AnyCase& names) {
  const llvm::StringRef title = sheet_->header[position].text;
  const bool hasKey = title.ends_with(')') && title.contains('(');
  const auto [name, key] = hasKey ? title.drop_back().split('(') : std::pair(title, title.take_back(0));
  SyntaxNode node;
  Item item = cells_->itemOf(node, name.rtrim(), title);
  item.key = names.spell(item.key);
  const size_t errorsBefore = errors_.size();
  Column column{position, item.key.str(), builder_.findTarget(in_, item, table_)};
  if (!column.target.field && !column.target.list) {
    if (errors_.size() > errorsBefore && errors_.back().suggestion.empty())
      errors_.back().notes.push_back({"a column whose name starts with `#` is passed over"});
    return std::nullopt;
  }
  if (item.key != name.rtrim() && in_.inspection())
    in_.inspection()->occurrences.push_back(
        {in_.keyRange(item),
         {column.target.field ? Symbol::Kind::Field : Symbol::Kind::Collection, column.name,
          model_.nameOf(table_).str()}});
  const std::optional<Type> keyType =
      column.target.field ? model_.schema.fields[column.target.field].key : std::nullopt;
  if (!keyType && !hasKey)
    return column;
  if (!keyType) {
    error(error::kWrongType, title, "`{}` takes no key", column.name);
  } else if (!hasKey) {
    error(error::kWrongType, title, "`{0}` has a cell for each `{1}`: name a column `{0}(name)`", column.name,
          model_.nameOf(*keyType));
  } else if (item = cells_->itemOf(node, key.trim(), title);
             const std::optional<uint32_t> found = cells_->key(item, *keyType)) {
    return Column{position, formatted("{}({})", column.name, item.key), column.target, *found};
  }
  return std::nullopt;
}

/// Sorting a whole sheet takes its header down among the rows.
void SheetReader::checkRowsAbove(std::span<const Column> columns) {
  const auto holdsItsValue = [&](const Column& column) {
    const llvm::StringRef text = cellAt(column.position);
    if (!column.target.field)
      return false;
    const Type type = model_.schema.fields[column.target.field].type;
    if (type.kind == Type::Kind::Enum)
      return model_.enumValues[type.enumId()].contains(text);
    return type.isLink() ? model_.rows[type.table()].contains(text) : parseSheetNumber(text).has_value();
  };
  for (CsvReader rows = sheet_->above; nextRow(rows);) {
    if (const llvm::StringRef id = cellAt(sheet_->idColumn);
        isRowName(id) && 2 * static_cast<size_t>(llvm::count_if(columns, holdsItsValue)) >=
                             std::max<size_t>(columns.size(), 1)) {
      error(error::kSyntax, id,
            "this looks like a row, but stands above the header; write `#{}` if it is a title", id);
      return;
    }
  }
}

void SheetReader::fillRows() {
  if (sheet_) {
    const std::vector<Column> columns = readHeader();
    checkRowsAbove(columns);
    model_.sheetDigests[in_.tree().file] = fillCells(columns);
    cells_->finish();
  }
  llvm::append_range(diagnostics_, errors_);
}

/// An empty cell gives nothing, as a field that a row's block leaves out.
Digest SheetReader::fillCells(std::span<const Column> columns) {
  TokenHasher hasher;
  hasher.add(model_.nameOf(table_));
  std::vector<const Column*> byPosition(sheet_->header.size());
  for (const Column& column : columns) {
    hasher.add(column.name);
    byPosition[column.position] = &column;
  }
  CsvReader rows = sheet_->rows;
  std::vector<const Column*> filled;
  for (const std::optional<uint32_t> position : positions_) {
    if (!nextRow(rows) || !position)
      continue;
    hasher.add("");
    hasher.add(model_.setup.rowNames[table_][*position]);
    filled.clear();
    for (const auto [column, cell] : llvm::zip(byPosition, row_))
      if (column && !cell.text.empty())
        filled.push_back(column);
    std::ranges::sort(filled);
    for (const Column* column : filled) {
      hasher.addNumber(column - columns.data());
      fillCell(*column, *position, hasher);
    }
  }
  return hasher.finish();
}

void SheetReader::fillCell(const Column& column, uint32_t row, TokenHasher& hasher) {
  const llvm::StringRef text = cellAt(column.position);
  if (column.target.list) {
    llvm::SmallVector<llvm::StringRef> words;
    llvm::SplitString(text, words);
    llvm::SmallVector<SyntaxNode, 8> nodes(words.size());
    Items members;
    for (auto [node, word] : llvm::zip_equal(nodes, words))
      hasher.add(members.emplace_back(cells_->itemOf(node, word, word)).value);
    return builder_.storeList(in_, members, column.target.list, row);
  }
  const FieldId id = column.target.field;
  const Field& field = model_.schema.fields[id];
  SyntaxNode node;
  Item item = cells_->itemOf(node, text.take_front(0), text);
  item.key = column.name;
  const std::optional<int64_t> value = cells_->value(item, field.type);
  if (!value)
    return;
  if (field.type.kind < Type::Kind::Enum)
    hasher.addNumber(*value);
  else
    hasher.add(item.value);
  if (field.key)
    builder_.storeKeyed(in_, item, id, {row, column.key, *value});
  else
    builder_.store(in_, item, id, row, *value);
}

} // namespace bsm
