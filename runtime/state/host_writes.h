#pragma once

#include "runtime/world/world.h"

namespace bsm {

/// Sets a field that the engine writes, at a live key if it is keyed, from a cell for each slot. Throws
/// Failure, and writes nothing, if it is another field or cannot hold a live row's cell.
void writeEngineColumn(World& world, FieldId id, uint32_t key, const void* cells);

} // namespace bsm
