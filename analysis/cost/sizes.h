#pragma once

// Counts are doubles, since calls multiply them past any integer.

#include "support/model/schema.h"

#include <algorithm>

namespace bsm::cost {

/// A count that has no limit. It is finite, so that none of it is still 0.
inline constexpr double kEndless = 1e300;

inline double product(double a, double b) { return std::min(a * b, kEndless); }

inline double rowsOf(const Schema& schema, TableId table, double ifUnknown = kEndless) {
  if (table == kWorld)
    return 1;
  return table ? static_cast<double>(schema.tables[table].rows) : ifUnknown;
}

/// The members that one scan of the collection is expected to visit.
inline double averageSize(const Schema& schema, const Collection& collection) {
  constexpr double kListSize = 8;
  if (collection.typicalSize)
    return *collection.typicalSize;
  const double rows = rowsOf(schema, collection.members, kListSize);
  if (collection.kind == Collection::Kind::Table)
    return rows;
  if (collection.kind == Collection::Kind::Linked && collection.owner)
    return rows / std::max(rowsOf(schema, collection.owner), 1.0);
  return std::min(rows, kListSize);
}

} // namespace bsm::cost
