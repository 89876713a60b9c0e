#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

/// The sample's C, compiled natively, with its imports served from plain arrays: no checks, fuel or
/// instances.
namespace bsm::bench {

/// Values as a mod sees them, by `table.field`.
using Columns = std::map<std::string, std::vector<int64_t>>;

/// Leaves out the groups of no people.
void loadNative(const Columns& columns);
/// Runs the system on each portion, and gives the number of moves that it requested.
uint64_t runNative(uint32_t portionRows);

} // namespace bsm::bench
