#pragma once

#include "frontend/model/model.h"
#include "frontend/read/entry_reader.h"

namespace bsm {

/// Reads plain values, as the setup and a field's `default` give them, in the form that Setup holds. What
/// gives nothing has reported why.
class CellReader {
public:
  explicit CellReader(const Model& model) : model_(model) {}

  std::optional<int64_t> value(EntryReader& in, const Item& item, Type type);
  /// The item's value, which has been read as this number.
  static int64_t number(EntryReader& in, const Item& item, Fixed number, Type type);
  /// The item's value as a row of `table`, or Setup::kEmptyLink.
  std::optional<int64_t> link(EntryReader& in, const Item& item, TableId table);
  /// The item's key as a row or a value of an enum.
  std::optional<uint32_t> key(EntryReader& in, const Item& item, Type type);

private:
  std::optional<uint32_t> position(EntryReader& in, const Item& item, SourceRange range, llvm::StringRef name,
                                   Type type);

  const Model& model_;
  size_t suggestions_ = 0;
};

} // namespace bsm
