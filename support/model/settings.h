#pragma once

#include "support/fixed.h"

#include <array>

namespace bsm {

/// The counted limits of docs/limits.md, with their defaults.
struct Limits {
  uint64_t loop = 1'000;
  uint64_t scan = 1'000'000;
  uint64_t actionDepth = 8;
  uint64_t work = 10'000'000;
  uint64_t dayWork = 250'000'000;
  uint64_t timers = 1'000'000;
  uint64_t tableRows = 20'000'000;
  uint64_t moveRequests = 16'384;
  uint64_t modFuel = 10'000'000;
  uint64_t modMemoryMb = 16;
};

/// A limit's key in project.bsm, and the most that it may be set to.
struct LimitKey {
  std::string_view name;
  uint64_t Limits::* value;
  uint64_t most;
};

inline constexpr uint64_t kLargestCount = 1'000'000'000'000;

inline constexpr std::array kLimitKeys{
    LimitKey{"loop", &Limits::loop, kLargestCount},
    LimitKey{"scan", &Limits::scan, kLargestCount},
    LimitKey{"action_depth", &Limits::actionDepth, 1'000},
    LimitKey{"work", &Limits::work, kLargestCount},
    LimitKey{"day_work", &Limits::dayWork, kLargestCount},
    LimitKey{"timers", &Limits::timers, 1'000'000'000},
    LimitKey{"table_rows", &Limits::tableRows, 1'000'000'000},
    LimitKey{"move_requests", &Limits::moveRequests, 1'000'000'000},
    LimitKey{"mod_fuel", &Limits::modFuel, kLargestCount},
    LimitKey{"mod_memory_mb", &Limits::modMemoryMb, 4'096},
};

/// The largest .wasm or .wat file.
inline constexpr size_t kMaxWasmBytes = 8 << 20;

/// What project.bsm sets for the whole game.
struct Settings {
  std::string name;
  std::string version;
  Limits limits;
  uint32_t portionRows = 4'096;
  std::optional<Fixed> stepTargetMs;
};

} // namespace bsm
