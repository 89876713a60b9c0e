#pragma once

#include <string_view>

/// Why rows were left to the interpreter, as `--script-cost` tells it.
namespace bsm::hindrance {

inline constexpr std::string_view kTurnedOff = "batches are turned off";
inline constexpr std::string_view kTooLarge = "it is too large, or calls too deep";
inline constexpr std::string_view kError = "it meets an error, a limit or a very large sum";
inline constexpr std::string_view kSharedField = "it writes a field that other rows use";
inline constexpr std::string_view kWritesMembers = "a scan sets fields of other rows";
inline constexpr std::string_view kScan = "a scan has a `max`, can change its members, or is uneven or rare";
inline constexpr std::string_view kRestructures = "it changes rows, links, lists, modifiers or timers";
inline constexpr std::string_view kFires = "it fires a rule on another row, or after a delay";
inline constexpr std::string_view kInOrder = "each member needs the draws, names or rounds of the one before";

} // namespace bsm::hindrance
