#pragma once

#include "runtime/state/game_state.h"

#include <llvm/ADT/StringMap.h>

#include <mutex>

namespace bsm::wasm {

/// What a mod can ask for by name. A handle is the id's index.
class Names {
public:
  explicit Names(GameState& state);

  /// GameState::findRow(), for any thread.
  Slot findRow(TableId table, std::string_view id) const;

  llvm::StringMap<TableId> tables;
  /// As `table.name`.
  llvm::StringMap<FieldId> fields;
  llvm::StringMap<CollectionId> collections;
  IdVector<EnumId, llvm::StringMap<Id<struct EnumValueTag>>> enumValues;
  llvm::StringMap<EntryId> actions;
  /// For each module, by export.
  std::vector<llvm::StringMap<EntryId>> timers;
  /// False for a hidden field, which a mod must not reach by guessing its handle.
  std::vector<bool> visible;

private:
  GameState& state_;
  mutable std::mutex findingRow_;
};

} // namespace bsm::wasm
