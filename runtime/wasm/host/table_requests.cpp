// The requests that find, list, read and write rows.

#include "runtime/wasm/host/requests.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/CheckedArithmetic.h>

namespace bsm::wasm {

bool Requests::mayRead(FieldId field) const {
  return !inSystem() || llvm::is_contained(call_.entry.wasm->reads, field);
}

bool Requests::inPortion(TableId table, Slot row) const {
  return !inSystem() || (table == call_.entry.scope && call_.begin <= row && row < call_.end);
}

TableId Requests::tableOf(int32_t handle) const {
  return handle >= 0 && schema().tables.has(TableId(handle)) ? TableId(handle) : TableId();
}

FieldId Requests::fieldOf(int64_t handle, bool keyed) const {
  const std::vector<bool>& visible = call_.names.visible;
  const bool isField = static_cast<uint64_t>(handle) < visible.size() && visible[handle];
  return isField && world_.column(FieldId(handle)).isKeyed() == keyed ? FieldId(handle) : FieldId();
}

std::optional<int64_t> Requests::stored(Type type, bsm_value value) const {
  const auto below = [&](uint64_t count) {
    return static_cast<uint64_t>(value) < count ? std::optional(value) : std::nullopt;
  };
  switch (type.kind) {
  case Type::Kind::Number: return value;
  case Type::Kind::Int: return llvm::checkedMul(value, Fixed::kScale);
  case Type::Kind::Bool: return below(2);
  case Type::Kind::Enum: return below(schema().enums[type.enumId()].values.size());
  case Type::Kind::Link: break;
  }
  const Slot slot = slotOf(type.table(), value);
  return slot != kNoRow || value == BSM_NO_ROW ? std::optional<int64_t>(slot) : std::nullopt;
}

int32_t Requests::table(Address name, int32_t length) { return lookUp(call_.names.tables, name, length); }
int32_t Requests::field(Address name, int32_t length) { return lookUp(call_.names.fields, name, length); }

int32_t Requests::collection(Address name, int32_t length) {
  return lookUp(call_.names.collections, name, length);
}

int32_t Requests::enumValue(int32_t field, Address name, int32_t length) {
  const FieldId id = fieldOf(field) ? fieldOf(field) : fieldOf(field, /*keyed=*/true);
  if (!id || schema().fields[id].type.kind != Type::Kind::Enum)
    return BSM_BAD_HANDLE;
  return lookUp(call_.names.enumValues[schema().fields[id].type.enumId()], name, length);
}

bsm_row Requests::findRow(int32_t table, Address name, int32_t length) {
  const TableId id = tableOf(table);
  if (!id)
    return BSM_BAD_HANDLE;
  const std::optional<std::string_view> text = guest.text(name, length);
  if (!text)
    return BSM_BAD_POINTER;
  const Slot row = call_.names.findRow(id, *text);
  return row == kNoRow ? int64_t{BSM_UNKNOWN_NAME} : world_.toLogical(Type::link(id), row);
}

bsm_value Requests::key(int32_t field, Address name, int32_t length) {
  const FieldId id = fieldOf(field, /*keyed=*/true);
  if (!id)
    return BSM_BAD_HANDLE;
  const Type type = *schema().fields[id].key;
  return type.isLink() ? findRow(type.index, name, length)
                       : lookUp(call_.names.enumValues[type.enumId()], name, length);
}

int32_t Requests::list(TableId table, const uint8_t* marks, bsm_row from, Address rows, int32_t capacity) {
  const auto out = guest.array<bsm_row>(rows, capacity);
  if (!out)
    return BSM_BAD_POINTER;
  const Rows& all = world_.rows(table);
  const bool portion = inSystem() && table == call_.entry.scope;
  const Slot begin = std::max(slotFrom(all, from), portion ? call_.begin : all.firstLive);
  const auto listed = finder_.list(all, marks, begin, portion ? call_.end : all.slots, *out);
  guest.pay(listed.visited + listed.rows * sizeof(bsm_row));
  return listed.rows;
}

int32_t Requests::listRows(int32_t table, bsm_row from, Address rows, int32_t capacity) {
  const TableId id = tableOf(table);
  return id ? list(id, world_.rows(id).live.data(), from, rows, capacity) : BSM_BAD_HANDLE;
}

int32_t Requests::listMarked(int32_t marker, bsm_row from, Address rows, int32_t capacity) {
  const FieldId id = fieldOf(marker);
  if (!id || schema().fields[id].type.kind != Type::Kind::Bool)
    return BSM_BAD_HANDLE;
  const Column& column = world_.column(id);
  if (!mayRead(id))
    return BSM_UNDECLARED;
  if (!inPortion(column.table, call_.begin))
    return BSM_OUTSIDE_PORTION;
  if (transaction.writes.touches(id))
    return BSM_PENDING_WRITE;
  return list(column.table, column.cells<uint8_t>(), from, rows, capacity);
}

int32_t Requests::listMembers(int32_t collection, bsm_row owner, bsm_row from, Address rows,
                              int32_t capacity) {
  const CollectionId id(collection);
  if (!schema().collections.has(id) || schema().collections[id].kind == Collection::Kind::Table)
    return BSM_BAD_HANDLE;
  const Collection& walked = schema().collections[id];
  if (walked.kind == Collection::Kind::Linked && !mayRead(walked.link))
    return BSM_UNDECLARED;
  if (walked.kind == Collection::Kind::Linked && transaction.writes.touches(walked.link))
    return BSM_PENDING_WRITE;
  const auto out = guest.array<bsm_row>(rows, capacity);
  if (!out)
    return BSM_BAD_POINTER;
  const Slot ownerSlot = slotOf(walked.owner, owner);
  if (ownerSlot == kNoRow)
    return owner == BSM_NO_ROW ? 0 : BSM_BAD_ROW;

  const Rows& members = world_.rows(walked.members);
  const Slot first = slotFrom(members, from);
  const std::span<const RowSet::Chunk> chunks = world_.members(id, ownerSlot).chunks();
  int32_t count = 0;
  for (auto chunk = llvm::partition_point(chunks, [&](const auto& slots) { return slots.back() < first; });
       chunk != chunks.end() && count < capacity; ++chunk)
    for (auto slot = llvm::lower_bound(*chunk, first); slot != chunk->end() && count < capacity; ++slot)
      (*out)[count++] = members.serials[*slot];
  guest.pay(count * sizeof(bsm_row));
  return count;
}

int32_t Requests::read(int32_t field, Address rows, Address values, int32_t count) {
  const FieldId id = fieldOf(field);
  return id ? readCells(id, 0, rows, values, count) : BSM_BAD_HANDLE;
}

int32_t Requests::write(int32_t field, Address rows, Address values, int32_t count) {
  const FieldId id = fieldOf(field);
  return id ? writeCells(id, 0, rows, values, count) : BSM_BAD_HANDLE;
}

int32_t Requests::readKeyed(int32_t field, bsm_value key, Address rows, Address values, int32_t count) {
  const FieldId id = fieldOf(field, /*keyed=*/true);
  if (!id)
    return BSM_BAD_HANDLE;
  const std::optional<int64_t> found = stored(*schema().fields[id].key, key);
  return found ? readCells(id, *found, rows, values, count) : BSM_BAD_VALUE;
}

int32_t Requests::writeKeyed(int32_t field, bsm_value key, Address rows, Address values, int32_t count) {
  const FieldId id = fieldOf(field, /*keyed=*/true);
  if (!id)
    return BSM_BAD_HANDLE;
  const std::optional<int64_t> found = stored(*schema().fields[id].key, key);
  return found && key != BSM_NO_ROW ? writeCells(id, *found, rows, values, count) : BSM_BAD_VALUE;
}

int32_t Requests::readCells(FieldId id, uint32_t key, Address rows, Address values, int32_t count) {
  if (!mayRead(id))
    return BSM_UNDECLARED;
  const auto serials = guest.take<bsm_row>(rows, count);
  const auto out = guest.take<bsm_value>(values, count);
  if (!serials || !out)
    return BSM_BAD_POINTER;
  const Column& column = world_.column(id);
  slots_.resize_for_overwrite(count);
  if (!finder_.findAll(world_.rows(column.table), *serials, slots_.data()))
    return BSM_BAD_ROW;
  gather(column, key, slots_, out->data());
  transaction.writes.overlay(id, key, slots_, *out);
  toModValues(world_, column.type, *out);
  return 0;
}

int32_t Requests::writeCells(FieldId id, uint32_t key, Address rows, Address values, int32_t count) {
  if (schema().fields[id].isWrittenByEngine)
    return BSM_READ_ONLY;
  if (inSystem() && !llvm::is_contained(call_.entry.wasm->writes, id))
    return BSM_UNDECLARED;
  const auto serials = guest.take<bsm_row>(rows, count);
  const auto given = guest.take<bsm_value>(values, count);
  if (!serials || !given)
    return BSM_BAD_POINTER;
  const Column& column = world_.column(id);
  slots_.resize_for_overwrite(count);
  if (!finder_.findAll(world_.rows(column.table), *serials, slots_.data()) ||
      llvm::is_contained(slots_, kNoRow))
    return BSM_BAD_ROW;
  if (!llvm::all_of(slots_, [&](Slot row) { return inPortion(column.table, row); }))
    return BSM_OUTSIDE_PORTION;
  values_.clear();
  for (const bsm_value value : *given) {
    const std::optional<int64_t> cell = stored(column.type, value);
    if (!cell)
      return BSM_BAD_VALUE;
    values_.push_back(*cell);
  }
  transaction.writes.write(id, key, slots_, values_);
  return 0;
}

} // namespace bsm::wasm
