#pragma once

#include "support/fixed.h"

#include <algorithm>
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
  uint64_t steps = 1'000'000'000;
  uint64_t daySteps = 3'000'000'000;
  uint64_t timerNames = 10'000'000;
  uint64_t worldMb = 2'048;
};

/// A limit's key in project.bsm, and the most that it may be set to.
struct LimitKey {
  std::string_view name;
  uint64_t Limits::* value;
  uint64_t most;
  /// If set, an earlier limit: a game that raises that has this one's default raised as many times.
  uint64_t Limits::* growsWith = nullptr;

  /// What it is in a game that does not set it.
  constexpr uint64_t defaultIn(const Limits& limits) const {
    constexpr Limits kUsual;
    const bool grows = growsWith && limits.*growsWith > kUsual.*growsWith;
    const uint64_t times = grows ? (limits.*growsWith - 1) / kUsual.*growsWith + 1 : 1;
    return std::min(kUsual.*value * times, most);
  }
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
    LimitKey{"steps", &Limits::steps, 20 * kLargestCount, &Limits::dayWork},
    LimitKey{"day_steps", &Limits::daySteps, 20 * kLargestCount, &Limits::steps},
    LimitKey{"timer_names", &Limits::timerNames, kLargestCount, &Limits::timers},
    LimitKey{"world_mb", &Limits::worldMb, 1'000'000'000, &Limits::tableRows},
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
