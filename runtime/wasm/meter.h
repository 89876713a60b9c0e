#pragma once

#include "runtime/wasm/module.h"

namespace bsm::wasm {

/// Why metered code ran `unreachable`.
enum class Stop : int32_t {
  /// The mod's own `unreachable`.
  None,
  Fuel,
  Memory,
  Depth,
  Table,
  /// The machine refused memory that the limit allows, which is no fault of the mod's.
  Host,
};

/// Call depth is counted in slots of 16 bytes. A function takes one for every value that it could hold, which
/// is more than its frame needs on any machine.
inline constexpr uint32_t kStackSlots = 1 << 20;
inline constexpr size_t kStackBytes = size_t{kStackSlots} * 16;

/// A metered module's exports: the fuel left (i64) and a Stop (i32) as globals, its memory and its start
/// function if it has them, and each of its own under kExportPrefix.
inline constexpr std::string_view kFuelExport = "fuel";
inline constexpr std::string_view kStopExport = "stop";
inline constexpr std::string_view kMemoryExport = "memory";
inline constexpr std::string_view kStartExport = "start";
inline constexpr std::string_view kExportPrefix = "mod:";

/// Rewrites a module to count its own fuel, call depth and memory, so that it stops at the same instruction
/// on every machine and under every engine. Gives the binary form.
std::string meter(Module module, int64_t fuel, uint32_t memoryPages);

} // namespace bsm::wasm
