#pragma once

#include "frontend/project/model_reader.h"
#include "frontend/project/setup_builder.h"
#include "frontend/project/sheet_cells.h"
#include "frontend/syntax/csv.h"

namespace bsm {

class TokenHasher;

/// Reads `setup/**/TABLE.csv`. It goes over the text twice, since a tree of a million rows would take far
/// more memory than they do.
class SheetReader {
public:
  SheetReader(const ModelReader& reader, const ProjectFile& file, SetupBuilder& builder);
  SheetReader(SheetReader&&) = delete;

  void nameRows();
  /// Also notes the sheet's digest in the model.
  void fillRows();

private:
  struct Column {
    size_t position = 0;
    /// As the schema spells it: `price(grain)`.
    std::string name;
    SetupBuilder::Target target;
    /// Of a keyed field.
    uint32_t key = 0;
  };

  TableId findTable(llvm::StringRef fileName);
  /// The next row that is not a comment.
  bool nextRow(CsvReader& rows);
  /// Of that row. Empty past its end.
  llvm::StringRef cellAt(size_t position) const;
  std::optional<uint32_t> nameRow(SetupBuilder::Block& block);
  std::vector<Column> readHeader();
  std::optional<Column> readColumn(size_t position, const AnyCase& names);
  void checkRowsAbove(std::span<const Column> columns);
  bool hasStrayCell();
  Digest fillCells(std::span<const Column> columns);
  void fillCell(const Column& column, uint32_t row, TokenHasher& hasher);
  void muteAfterManyErrors();

  template <typename... Args>
  Diagnostic* error(const DiagnosticKind& kind, llvm::StringRef part, std::format_string<const Args&...> text,
                    const Args&... args) {
    return in_.error(kind, Item(), SheetCells::rangeOf(in_.tree(), part), text, args...);
  }

  SetupBuilder& builder_;
  Model& model_;
  Diagnostics errors_;
  Diagnostics& diagnostics_;
  EntryReader in_;
  TableId table_;
  /// Nothing if it cannot be read at all.
  std::optional<CsvSheet> sheet_;
  std::optional<SheetCells> cells_;
  CsvRow row_;
  /// For each row of the sheet, its position in the setup.
  std::vector<std::optional<uint32_t>> positions_;
};

} // namespace bsm
