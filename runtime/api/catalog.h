#pragma once

#include "runtime/api/arena.h"
#include "runtime/bundle/bundle.h"
#include "runtime/include/bsm/runtime.h"

#include <llvm/ADT/DenseMap.h>

#include <map>

namespace bsm::api {

/// What a bundle defines, in C's terms. A handle is made of the bundle's tag, a kind and an index of the
/// runtime's, and is checked whenever it comes back.
class Catalog {
public:
  /// `tag` tells bundles apart.
  Catalog(const Bundle& bundle, uint64_t tag);

  /// Each throws Failure.
  std::span<const bsm_item> list(bsm_kind kind) const;
  /// `table` is null or a name.
  const bsm_item& find(bsm_kind kind, const char* table, std::string_view name) const;
  const bsm_item& item(bsm_handle handle) const;
  /// The index in a handle, which must be of that kind.
  uint32_t indexOf(bsm_handle handle, bsm_kind kind) const;
  TypedValue toTyped(const bsm_datum& value) const;
  /// Throws Failure if the bundle is too old to hold `what`.
  void requireFormat2(std::string_view what) const;

  bsm_handle handleOf(bsm_kind kind, uint32_t index) const;
  bsm_datum toValue(TypedValue value) const;
  bsm_datum toValue(TableId table, uint64_t serial) const {
    return toValue({Type::link(table), static_cast<int64_t>(serial)});
  }

  /// These last as long as it does.
  const char* textOf(PointId point);
  const char* fileOf(SiteId site) const { return files_[bundle_.sites[site].file]; }

private:
  static constexpr size_t kKinds = BSM_LANGUAGE + 1;

  /// The items of one kind.
  struct Shelf {
    std::vector<bsm_item> items;
    /// By the index in a handle.
    llvm::DenseMap<uint64_t, size_t> positions;
    /// By the handle of its table, if its kind needs one, and its name.
    std::map<std::pair<bsm_handle, std::string_view>, size_t> named;
  };

  bsm_item& add(bsm_kind kind, uint32_t index, std::string_view name, TableId table = {});
  void setParts(bsm_item& item, const std::vector<bsm_part>& parts);
  void addSchema();
  void addBuiltInCommands();
  void addEntry(EntryId id);
  void addModifiers();
  const Shelf& shelfOf(bsm_kind kind) const;

  const Bundle& bundle_;
  const uint64_t tag_;
  Arena arena_;
  std::array<Shelf, kKinds> shelves_;
  const char* const* files_;
  IdVector<PointId, const char*> pointTexts_;
};

} // namespace bsm::api
