#include "runtime/save/restoration.h"

#include "support/failure.h"
#include "support/format.h"

namespace bsm {

bool ValueMatch::keeps(int64_t value) const {
  switch (kind_) {
  case Kind::Same: return true;
  case Kind::Whole: return Fixed{value}.isWhole();
  case Kind::Marker: return value == 0 || value == 1;
  case Kind::Link: return !rows_->isLost(value);
  case Kind::Enum: break;
  }
  return static_cast<uint64_t>(value) < values_.size() && !values_[value].lost &&
         values_[value].position == value;
}

std::optional<int64_t> ValueMatch::convert(int64_t value, uint64_t cells) const {
  if (keeps(value))
    return value;
  if (kind_ == Kind::Whole || kind_ == Kind::Link) {
    *lost_ += cells;
    return kind_ == Kind::Whole ? std::optional(fixed::truncate(Fixed{value}).raw) : std::nullopt;
  }
  requireSound(static_cast<uint64_t>(value) < values_.size(), "a marker or an enum's value");
  const auto [position, lost] = values_[value];
  if (!lost)
    return position;
  *lost += cells;
  return std::nullopt;
}

Restoration::Restoration(GameState& state, SaveFile file, bool hasChanged)
    : state(state), world(state.world), schema(state.bundle.schema), save(std::move(file)) {
  for (const EnumId id : schema.enums.ids())
    enumsByName_[schema.enums[id].name] = id;
  rows.reserve(schema.tables.size());
  for (const TableId id : schema.tables.ids()) {
    tablesByName_[schema.tables[id].name] = id;
    rows.emplace_back(state, id, findIn(save.tables, schema.tables[id].name), hasChanged, losses);
  }
  const auto requireRoom = [&](uint64_t bytes) {
    if (bytes > state.limits().worldMb << 20)
      throw Failure("with this content, its rows would pass the `world_mb` limit of {}",
                    state.limits().worldMb);
  };
  // Keyed cells take their memory as soon as there are rows.
  requireRoom(keyedBytes(schema, [&](TableId table) { return rows[table].liveCount(); }));
  for (RowMatch& table : rows)
    table.install(world);
  if (hasChanged)
    requireRoom(world.bytes());
  for (const auto& [name, table] : save.tables)
    if (!findTable(name))
      losses.count("table", name, kRemoved) = serialsOf(table, name).size();
}

std::optional<Type> Restoration::findType(const NamedType& type) const {
  requireSound(type.kind <= Type::Kind::Link, "a type");
  if (type.kind == Type::Kind::Link)
    return findTable(type.name) ? std::optional(Type::link(findTable(type.name))) : std::nullopt;
  if (type.kind != Type::Kind::Enum)
    return Type{type.kind};
  const EnumId id = enumsByName_.lookup(type.name);
  return id ? std::optional(Type::enumeration(id)) : std::nullopt;
}

std::optional<ValueMatch> Restoration::match(const NamedType& from, Type to, const std::string& holder) {
  using Kind = ValueMatch::Kind;
  ValueMatch match;
  if (Type{from.kind}.isNumeric() && to.isNumeric()) {
    if (from.kind == Type::Kind::Number && to.kind == Type::Kind::Int) {
      match.kind_ = Kind::Whole;
      match.lost_ = &losses.count("fraction", holder, "it was a `number` and is now an `int`");
    }
  } else if (from.kind != to.kind || (to.isLink() && findTable(from.name) != to.table())) {
    return std::nullopt;
  } else if (to.isLink()) {
    match.kind_ = Kind::Link;
    match.rows_ = &rows[to.table()];
    match.lost_ = &lostLinks(holder);
  } else if (to.kind == Type::Kind::Enum) {
    match.kind_ = Kind::Enum;
    match.values_ = matchEnum(from.name, to.enumId());
  } else {
    match.kind_ = Kind::Marker;
  }
  return match;
}

std::span<const ValueMatch::EnumValue> Restoration::matchEnum(const std::string& from, EnumId to) {
  const auto [found, isNew] = enumValues_.try_emplace({from, to});
  if (!isNew)
    return found->second;
  llvm::StringMap<int64_t> positions;
  for (const auto& [position, name] : llvm::enumerate(schema.enums[to].values))
    positions[name] = static_cast<int64_t>(position);
  const std::string reason =
      schema.enums[to].name == from ? kRemoved : '`' + schema.enums[to].name + "` does not have it";
  for (const std::string& name : save.enums[from]) {
    const auto now = positions.find(name);
    found->second.push_back(
        now != positions.end()
            ? ValueMatch::EnumValue{now->second}
            : ValueMatch::EnumValue{0, &losses.count("value", formatted("{}.{}", from, name), reason)});
  }
  return found->second;
}

} // namespace bsm
