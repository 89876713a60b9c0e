#pragma once

#include "runtime/api/arena.h"
#include "runtime/game.h"
#include "runtime/include/bsm/runtime.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringSet.h>

namespace bsm::api {

const bsm_script_error* writeErrors(Arena& arena, const Bundle& bundle, std::span<const ScriptError> errors);

/// A game between two changes, in C's terms. Asking again takes no more memory.
class Views {
public:
  const bsm_report& report(const Game& game);
  bsm_column column(const Game& game, FieldId field);
  const char* text(std::string_view text);

private:
  Arena arena_;
  llvm::StringSet<> texts_;
  std::optional<bsm_report> report_;
  llvm::DenseMap<EnumId, const char* const*> enums_;
};

} // namespace bsm::api
