#pragma once

#include "support/fixed.h"

#include <llvm/ADT/StringRef.h>

namespace bsm {

/// A number as a spreadsheet shows it: `-1.5`, `1,5`, `1 234,5`, `1,234.5` or `1.5E+03`.
struct SheetNumber {
  /// Rounded to five decimals, with halves away from zero. Nothing if it does not fit.
  std::optional<Fixed> value;
  /// The point or comma that was read as its decimal mark, or that its thousands imply; otherwise 0.
  char decimalMark = 0;
  /// That mark could as well part thousands, as in `1,200`.
  bool isAmbiguous = false;
};

/// Nothing if it is not a number.
std::optional<SheetNumber> parseSheetNumber(llvm::StringRef text);

} // namespace bsm
