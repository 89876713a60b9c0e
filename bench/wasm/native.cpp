#include "bench/wasm/native.h"

#include "runtime/include/bsm/mod.h"

#include <algorithm>

extern "C" BSM_EXPORT(seek_better_markets); // NOLINT(readability-identifier-naming)

namespace {

/// Row r is at r + 1, after a cell for BSM_NO_ROW. Cells are as narrow as the runtime's.
struct Column {
  std::string name;
  std::vector<int64_t> numbers;
  std::vector<int32_t> links;
  std::vector<uint8_t> markers;
};

std::vector<Column> fields;
bsm_row groups = 0;
bsm_row portionBegin = 0;
bsm_row portionEnd = 0;
std::vector<bsm_move_request> requests;

void gather(const auto& cells, const bsm_row* rows, bsm_value* values, int32_t count) {
  for (int32_t i = 0; i < count; ++i)
    values[i] = cells[rows[i] + 1];
}

} // namespace

int32_t bsm_table(const char*, int32_t) { return 0; }

int32_t bsm_field(const char* name, int32_t length) {
  return std::ranges::find(fields, std::string_view(name, length), &Column::name) - fields.begin();
}

int32_t bsm_list_marked(int32_t marker, bsm_row from, bsm_row* rows, int32_t capacity) {
  const uint8_t* marks = fields[marker].markers.data() + 1;
  int32_t count = 0;
  for (bsm_row row = std::max(from, portionBegin), end = portionEnd; row < end && count < capacity; ++row) {
    rows[count] = row;
    count += marks[row];
  }
  return count;
}

int32_t bsm_read(int32_t field, const bsm_row* rows, bsm_value* values, int32_t count) {
  if (const Column& column = fields[field]; column.links.empty())
    gather(column.numbers, rows, values, count);
  else
    gather(column.links, rows, values, count);
  return 0;
}

int32_t bsm_move(int32_t, const bsm_move_request* moves, int32_t count, const bsm_trait*, int32_t) {
  std::copy_if(moves, moves + count, std::back_inserter(requests),
               [](const auto& move) { return move.amount != 0; });
  return 0;
}

/// Only the sample's hook writes.
int32_t bsm_write(int32_t, const bsm_row*, const bsm_value*, int32_t) { return BSM_UNDECLARED; }

namespace bsm::bench {

void loadNative(const Columns& columns) {
  fields.clear();
  const std::vector<int64_t>& sizes = columns.at("pop.size");
  groups = std::ranges::count_if(sizes, [](int64_t size) { return size > 0; });
  for (const auto& [name, values] : columns) {
    const bool isLink = name == "pop.location" || name == "province.destination";
    std::vector<int64_t> cells{isLink ? BSM_NO_ROW : 0};
    for (size_t row = 0; row < values.size(); ++row)
      if (!name.starts_with("pop.") || sizes[row] > 0)
        cells.push_back(values[row]);
    Column& column = fields.emplace_back(name);
    if (isLink)
      column.links.assign(cells.begin(), cells.end());
    else if (name == "pop.seeking_work")
      column.markers.assign(cells.begin(), cells.end());
    else
      column.numbers = std::move(cells);
  }
}

uint64_t runNative(uint32_t portionRows) {
  requests.clear();
  for (portionBegin = 0; portionBegin < groups; portionBegin = portionEnd) {
    portionEnd = std::min<bsm_row>(portionBegin + portionRows, groups);
    seek_better_markets();
  }
  return requests.size();
}

} // namespace bsm::bench
