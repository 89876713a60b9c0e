#pragma once

#include "runtime/game.h"
#include "runtime/include/bsm/runtime.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Allocator.h>

namespace bsm::api {

/// One day of a game in C's terms. What it gives lasts until clear(), and asking again takes no more memory.
class Views {
public:
  const bsm_report& report(const Game& game);
  bsm_column column(const Game& game, FieldId field);
  const char* text(std::string_view text);

  void clear() { *this = {}; }

private:
  /// An array of what `convert` makes of each item.
  const auto* array(const auto& items, auto convert);
  const char* const* texts(const auto& items);

  llvm::BumpPtrAllocator arena_;
  llvm::StringSet<> texts_;
  std::optional<bsm_report> report_;
  llvm::DenseMap<EnumId, const char* const*> enums_;
};

} // namespace bsm::api
