#pragma once

#include "support/text.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Allocator.h>

#include <algorithm>
#include <ranges>

namespace bsm::api {

/// Memory that the host reads, all of which ends at once.
class Arena {
public:
  const char* text(std::string_view text) {
    const std::string valid = validUtf8(text);
    return llvm::StringRef(valid.c_str(), valid.size() + 1).copy(memory_).data();
  }
  const char* const* texts(const auto& items) {
    return array(items, [&](std::string_view item) { return text(item); });
  }

  /// An array of what `convert` makes of each item. It is not null even if it is empty.
  template <typename Convert>
  auto array(const auto& items, Convert convert) -> const decltype(convert(*items.begin()))* {
    auto* result = memory_.Allocate<decltype(convert(*items.begin()))>(std::max<size_t>(items.size(), 1));
    std::ranges::transform(items, result, convert);
    return result;
  }
  template <typename T>
  const T* copy(const T& item) {
    return new (memory_.Allocate<T>()) T(item);
  }

  void clear() { memory_.Reset(); }

private:
  llvm::BumpPtrAllocator memory_;
};

} // namespace bsm::api
