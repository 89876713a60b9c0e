#include "backend/keyed_size.h"

#include "frontend/errors.h"
#include "runtime/world/world.h"
#include "support/format.h"

#include <algorithm>

namespace bsm {

std::optional<Diagnostic> checkKeyedSize(const Program& program) {
  const auto rowsOf = [&](TableId table) { return program.setup.rowNames[table].size(); };
  const uint64_t mostMb = program.settings.limits.worldMb;
  if (program.keyedFields.empty() || keyedBytes(program.schema, rowsOf) <= mostMb << 20)
    return std::nullopt;
  Schema alone{.enums = program.schema.enums};
  const auto bytesOf = [&](const std::pair<const FieldId, SourceRange>& keyed) {
    alone.fields.assign(1, program.schema.fields[keyed.first]);
    return keyedBytes(alone, rowsOf);
  };
  const auto& largest = *std::ranges::max_element(program.keyedFields, {}, bytesOf);
  return Diagnostic{&error::kTooLarge, largest.second,
                    formatted("the keyed fields pass the limit `world_mb` of {}; `{}` takes the most, {} MB",
                              mostMb, program.schema.fields[largest.first].name, bytesOf(largest) >> 20)};
}

} // namespace bsm
