#pragma once

// The keys that an entry point takes, whether it is a script or an export of a wasm module.

#include "frontend/model/model.h"
#include "frontend/read/keyed_block.h"

namespace bsm {

inline constexpr uint64_t kMostDays = INT32_MAX;

/// `every` and `offset`. A `daily` entry point runs every day by default, and has no `on_start`.
Schedule readSchedule(EntryReader& in, KeyedBlock& keys, bool daily);

/// `spread`, which only a script may have.
bool readSpread(EntryReader& in, KeyedBlock& keys, const Schedule& schedule);

struct CommandKeys {
  struct Parameter {
    llvm::StringRef name;
    SourceRange range;
    /// Nothing if it has an error.
    std::optional<Type> type;
  };
  llvm::SmallVector<Parameter> parameters;
  /// The position of the parameter whose row the sender must control.
  std::optional<uint32_t> control;
  bool observers = false;
};

/// `params`, `control` and `observers`.
CommandKeys readCommandKeys(EntryReader& in, const Model& model, KeyedBlock& keys);

bool isBuiltInCommand(llvm::StringRef name);

} // namespace bsm
