#include "runtime/wasm/host/pending_writes.h"

namespace bsm::wasm {

void PendingWrites::write(FieldId field, uint32_t key, std::span<const Slot> rows,
                          std::span<const int64_t> values) {
  for (size_t i = 0; i < rows.size();) {
    const Slot number = rows[i] / kPageRows;
    std::unique_ptr<Page>& page = columns_[{field, key}][number];
    if (!page)
      page = std::make_unique_for_overwrite<Page>();
    for (; i < rows.size() && rows[i] / kPageRows == number; ++i) {
      page->written[rows[i] % kPageRows] = true;
      page->values[rows[i] % kPageRows] = values[i];
    }
  }
}

void PendingWrites::overlay(FieldId field, uint32_t key, std::span<const Slot> rows,
                            std::span<int64_t> values) const {
  const auto* column = columns_.find({field, key});
  if (column == columns_.end())
    return;
  for (size_t i = 0; i < rows.size(); ++i) {
    const auto* page = column->second.find(rows[i] / kPageRows);
    if (page != column->second.end() && page->second->written[rows[i] % kPageRows])
      values[i] = page->second->values[rows[i] % kPageRows];
  }
}

void PendingWrites::commit(World& world) const {
  for (const auto& [column, pages] : columns_) {
    const auto [field, key] = column;
    const bool isKeyed = world.column(field).isKeyed();
    for (const auto& [number, page] : pages)
      for (Slot i = 0; i < kPageRows; ++i)
        if (page->written[i])
          isKeyed ? world.set(field, number * kPageRows + i, key, page->values[i])
                  : world.set(field, number * kPageRows + i, page->values[i]);
  }
}

} // namespace bsm::wasm
