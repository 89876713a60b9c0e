#pragma once

#include "support/model/schema.h"

#include <map>
#include <utility>

namespace bsm {

/// The rows that a new game starts with. A row's serial is its position in its table.
struct Setup {
  static constexpr int64_t kEmptyLink = -1;

  struct KeyedCell {
    uint32_t row = 0;
    /// A serial, or the position of an enum value.
    uint32_t key = 0;
    int64_t value = 0;
  };

  /// The world has one row, named "world".
  IdVector<TableId, std::vector<std::string>> rowNames;
  /// One cell for each row: Fixed::raw for a number and an int, 0 or 1 for a marker, the position of an
  /// enum value, and a serial or kEmptyLink for a link. No cells if no row gives the field, which then has
  /// its Field::initial, and none for a keyed field.
  IdVector<FieldId, std::vector<int64_t>> columns;
  /// For each keyed field that has any, the cells that are given, sorted by row and key, and distinct.
  std::map<FieldId, std::vector<KeyedCell>> keyedCells;
  /// For each list, its (owner, member) serials, sorted and distinct. Empty for other collections.
  IdVector<CollectionId, std::vector<std::pair<uint32_t, uint32_t>>> lists;
};

} // namespace bsm
