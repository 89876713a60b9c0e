#pragma once

#include "support/model/schema.h"

#include <utility>

namespace bsm {

/// The rows that a new game starts with. A row's serial is its position in its table.
struct Setup {
  static constexpr int64_t kEmptyLink = -1;

  /// The world has one row, named "world".
  IdVector<TableId, std::vector<std::string>> rowNames;
  /// One cell for each row: Fixed::raw for a number and an int, 0 or 1 for a marker, the position of an
  /// enum value, and a serial or kEmptyLink for a link. No cells if no row gives the field.
  IdVector<FieldId, std::vector<int64_t>> columns;
  /// For each list, its (owner, member) serials, sorted and distinct. Empty for other collections.
  IdVector<CollectionId, std::vector<std::pair<uint32_t, uint32_t>>> lists;
};

} // namespace bsm
