#pragma once

#include "runtime/world/world.h"

#include <llvm/ADT/MapVector.h>

#include <bitset>

namespace bsm::wasm {

/// The cells that a call has written, as the world stores them. They are kept in pages, so that neither one
/// cell of a large table nor a whole column is dear.
class PendingWrites {
public:
  bool touches(FieldId field) const { return columns_.contains({field, 0}); }
  /// `key` is 0 for a field that has none.
  void write(FieldId field, uint32_t key, std::span<const Slot> rows, std::span<const int64_t> values);
  /// Replaces those of `values` whose cell has been written.
  void overlay(FieldId field, uint32_t key, std::span<const Slot> rows, std::span<int64_t> values) const;
  void commit(World& world) const;

private:
  static constexpr Slot kPageRows = 128;
  struct Page {
    std::bitset<kPageRows> written;
    std::array<int64_t, kPageRows> values;
  };
  using Pages = llvm::MapVector<Slot, std::unique_ptr<Page>>;

  llvm::MapVector<std::pair<FieldId, uint32_t>, Pages> columns_;
};

} // namespace bsm::wasm
