#pragma once

#include "runtime/save/save_file.h"

namespace bsm {

NamedType namedType(const Schema& schema, Type type);

/// All that a save takes from its content alone: the mod set, names and types. It has no rows.
SaveFile outlineOfSave(const Bundle& bundle);
/// Takes timers whose ids are the bundle's, and makes them the save's.
void addTimers(SaveFile& save, std::vector<Timer> timers, const Bundle& bundle);

} // namespace bsm
