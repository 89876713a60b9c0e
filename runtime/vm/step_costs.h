#pragma once

#include <cstdint>

/// What the statements that take long count toward `steps`, on top of any Charge. A step is about the time of
/// one `add`. Each follows from the schema and the logical state, never from how that is stored.
namespace bsm::step_costs {

inline constexpr uint64_t kLink = 8;
inline constexpr uint64_t kList = 32;
/// Each call has a new instance.
inline constexpr uint64_t kWasmCall = 4096;

constexpr uint64_t ofCreate(uint64_t keyedCells) { return 8 + 2 * keyedCells; }
/// `width` is World::width().
constexpr uint64_t ofDestroy(uint64_t width) { return 16 + 2 * width; }
constexpr uint64_t ofMove(uint64_t width) { return 64 + 2 * width; }
constexpr uint64_t ofModifier(uint64_t keys) { return 32 * (1 + keys); }
constexpr uint64_t ofTimer(uint64_t names) { return 64 + 4 * names; }
/// For an iterator whose body can change collections, and so walks a copy.
constexpr uint64_t ofCopy(uint64_t members) { return members / 16; }

} // namespace bsm::step_costs
