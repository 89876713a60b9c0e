#pragma once

#include "frontend/syntax/parser.h"

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <vector>

namespace bsm {

inline constexpr llvm::StringRef kSheetExtension = ".csv";

inline bool isSheetName(llvm::StringRef name) { return name.ends_with_insensitive(kSheetExtension); }

/// A sheet's tree has no entries. This checks only its encoding.
ParseResult parseSheet(FileId file, std::string_view text);

struct CsvCell {
  /// Points into the file. It is without its quotes and the spaces round it; a doubled quote stays doubled.
  llvm::StringRef text;
  /// Its quote is never closed, or more follows it. `text` is then all that was written.
  bool isMalformed = false;
};

using CsvRow = std::vector<CsvCell>;

/// Reads rows as RFC 4180 has them, with any separator and any line end. It copies nothing, so each cell
/// knows its place.
class CsvReader {
public:
  CsvReader(llvm::StringRef text, char separator) : rest_(text), separator_(separator) {}

  /// The next row in which some cell is filled. False at the end.
  bool next(CsvRow& row);
  char separator() const { return separator_; }

private:
  CsvCell readCell();
  /// Up to the next separator or line end.
  llvm::StringRef takeBare();

  llvm::StringRef rest_;
  char separator_;
};

/// A sheet, parted at its header: the first row that has a cell `id`.
struct CsvSheet {
  CsvRow header;
  size_t idColumn = 0;
  /// Titles and the like.
  CsvReader above;
  CsvReader rows;
};

/// Takes the separator, a comma, a semicolon or a tab, with which a header comes first. Nothing if none does.
std::optional<CsvSheet> findHeader(llvm::StringRef text);

} // namespace bsm
