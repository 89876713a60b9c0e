#include "runtime/state/host_writes.h"

#include "runtime/bundle/verify_data.h"
#include "support/failure.h"

namespace bsm {

void writeEngineColumn(World& world, FieldId id, uint32_t key, const void* cells) {
  const Schema& schema = world.schema();
  const Field& field = schema.fields[id];
  if (!field.isWrittenByEngine)
    throw Failure("`{}` is for scripts to write, since it has no `writer = engine`",
                  qualifiedName(schema, id));
  const Type type = field.type;
  const Rows& rows = world.rows(field.table);
  const auto cellOf = [&](Slot row) { return readCell(cells, cellSize(type), row); };
  rows.forEach([&](Slot row) {
    const int64_t cell = cellOf(row);
    if (type.isLink()
            ? cell >= world.rows(type.table()).slots
            : !canHold(schema, type, cell) || (type.kind == Type::Kind::Int && !Fixed{cell}.isWhole()))
      throw Failure("`{}` cannot hold the cell of slot {}, which is {}", qualifiedName(schema, id), row,
                    cell);
  });
  rows.forEach([&](Slot row) {
    const int64_t cell =
        type.isLink() && !world.rows(type.table()).isLive(cellOf(row)) ? kNoRow : cellOf(row);
    field.key ? world.set(id, row, key, cell) : world.set(id, row, cell);
  });
}

} // namespace bsm
