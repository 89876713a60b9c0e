#include "runtime/queries/draft.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace bsm {

void Draft::note(PreviewLine change) {
  change.depth = depth;
  changes.push_back(change);
}

void Draft::set(FieldId id, Slot row, uint32_t key, int64_t value) {
  const Field& field = schema_.fields[id];
  const TypedValue before = world.toLogical(field.type, world.get(id, row, key));
  const TypedValue after = world.toLogical(field.type, value);
  if (before != after && world.set(id, row, key, value) &&
      llvm::is_contained(schema_.tables[field.table].fields, id))
    note({PreviewLine::Kind::Field, refTo(field.table, row), id.index, before, after,
          field.key ? std::optional(world.toLogical(*field.key, key)) : std::nullopt});
}

void Draft::setMember(CollectionId list, Slot owner, Slot member, bool isMember) {
  const Collection& collection = schema_.collections[list];
  if (world.setMember(list, owner, member, isMember))
    note({.kind = isMember ? PreviewLine::Kind::Join : PreviewLine::Kind::Leave,
          .row = refTo(collection.owner, owner),
          .index = list.index,
          .after = world.toLogical(Type::link(collection.members), member)});
}

void Draft::setModifier(uint32_t modifier, Slot row, int64_t end, Fixed multiplier) {
  const ModifierFields& fields = state_.bundle.modifiers[modifier];
  const TableId table = schema_.fields[fields.end].table;
  if (!world.isLive(table, row) || (end == 0 && world.get(fields.end, row) == 0))
    return;
  writeModifier(world, fields, row, end, multiplier);
  note({.kind = end == 0 ? PreviewLine::Kind::RemoveModifier : PreviewLine::Kind::AddModifier,
        .row = refTo(table, row),
        .index = modifier,
        .after = {{}, end == 0 ? 0 : multiplier.raw},
        .days = end == 0 || end == ActiveModifiers::kForever ? 0 : end - state_.day});
}

Slot Draft::create(TableId table) {
  const Slot row = world.create(table);
  note({PreviewLine::Kind::Create, refTo(table, row)});
  return row;
}

void Draft::destroy(TableId table, Slot row) {
  if (!world.isLive(table, row))
    return;
  world.destroy(table, row);
  note({PreviewLine::Kind::Destroy, refTo(table, row)});
}

Slot Draft::split(TableId table, Slot source, std::span<const TraitChange> wanted) {
  const Slot group = create(table);
  for (const FieldId id : schema_.tables[table].fields) {
    const std::optional<Type> key = schema_.fields[id].key;
    const uint32_t keys = !key ? 1 : key->isLink() ? world.slots(key->table()) : state_.world.keySlots(id);
    const auto given = std::ranges::find(wanted, id, &TraitChange::trait);
    world.effort += keys;
    for (uint32_t each = 0; each < keys; ++each)
      set(id, group, each, given == wanted.end() ? world.get(id, source, each) : given->value);
  }
  return group;
}

bool Draft::move(const MoveRequest& request, std::span<const TraitChange> changes) {
  const Population& population = *schema_.tables[request.table].population;
  const Slot source = request.source;
  const auto sizeOf = [&](Slot group) { return peopleIn(world.get(population.size, group)); };
  const int64_t size = sizeOf(source);
  const int64_t moved = std::min(request.people, size);

  llvm::SmallVector<TraitChange, 8> wanted{{population.place, request.place}};
  for (const FieldId trait : population.traits) {
    const Type type = schema_.fields[trait].type;
    int64_t value = world.get(trait, source);
    for (const TraitChange& change : changes)
      value = change.trait == trait ? change.value : value;
    wanted.push_back({trait, type.isLink() && !world.isLive(type.table(), value) ? kNoRow : value});
  }
  const std::vector<Slot> groups = world.linkedTo(population.place, request.place);
  const auto alike = llvm::find_if(groups, [&](Slot group) {
    return llvm::all_of(wanted,
                        [&](const TraitChange& each) { return world.get(each.trait, group) == each.value; });
  });
  Slot target = alike == groups.end() ? kNoRow : *alike;
  if (moved == 0 || target == source)
    return true;

  // What each field that moves is to be, in the group left and in the one joined.
  llvm::SmallVector<TraitChange, 8> left;
  llvm::SmallVector<TraitChange, 8> joined;
  for (const FieldId field : population.averages)
    joined.push_back({field, joinedAverage(schema_.fields[field].type, world.get(field, source), moved,
                                           world.get(field, target), sizeOf(target))});
  for (const FieldId field : llvm::concat<const FieldId>(llvm::ArrayRef(population.size), population.sums)) {
    const int64_t whole = world.get(field, source);
    const int64_t part = field == population.size
                             ? Fixed::whole(moved).raw
                             : partThatMoves(schema_.fields[field].type, whole, moved, size);
    const fixed::Result sum = fixed::add({world.get(field, target)}, {part});
    if (!sum)
      return false;
    left.push_back({field, whole - part});
    joined.push_back({field, sum->raw});
  }

  note({.kind = PreviewLine::Kind::Move,
        .row = refTo(request.table, source),
        .after = {{Type::Kind::Int}, Fixed::whole(moved).raw},
        .key = world.toLogical(schema_.fields[population.place].type, request.place)});
  const llvm::SaveAndRestore inside(depth, depth + 1);
  if (target == kNoRow) {
    wanted.insert(wanted.begin(), joined.begin(), joined.end());
    target = split(request.table, source, wanted);
  }
  for (const auto& [field, value] : joined)
    set(field, target, 0, value);
  if (moved == size)
    destroy(request.table, source);
  for (const auto& [field, value] : left)
    set(field, source, 0, value);
  return true;
}

} // namespace bsm
