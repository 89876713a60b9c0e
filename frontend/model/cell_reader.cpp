#include "frontend/model/cell_reader.h"

#include "support/suggest.h"

namespace bsm {

std::optional<int64_t> CellReader::value(EntryReader& in, const Item& item, Type type) {
  in.expect(item, type);
  if (type.isNumeric()) {
    const std::optional<Fixed> read = in.number(item);
    return read ? std::optional(number(in, item, *read, type)) : std::nullopt;
  }
  if (type.kind == Type::Kind::Bool)
    return in.flag(item);
  if (!in.word(item))
    return std::nullopt;
  if (type.isLink())
    return link(in, item, type.table());
  return position(in, item, in.valueRange(item), item.value, type);
}

int64_t CellReader::number(EntryReader& in, const Item& item, Fixed number, Type type) {
  if (type.kind == Type::Kind::Int && !number.isWhole())
    in.valueError(error::kWrongType, item, "`{}` is an `int`, so it cannot hold {}", item.key,
                  number.toString());
  return number.raw;
}

std::optional<int64_t> CellReader::link(EntryReader& in, const Item& item, TableId table) {
  if (item.value.equals_insensitive("none"))
    return Setup::kEmptyLink;
  if (table == kWorld && item.value.equals_insensitive("world"))
    return 0;
  return position(in, item, in.valueRange(item), item.value, Type::link(table));
}

std::optional<uint32_t> CellReader::key(EntryReader& in, const Item& item, Type type) {
  return position(in, item, in.keyRange(item), item.key, type);
}

std::optional<uint32_t> CellReader::position(EntryReader& in, const Item& item, SourceRange range,
                                             llvm::StringRef name, Type type) {
  if (type.isLink()) {
    if (const auto [prefix, rest] = name.split(':'); !rest.empty() && prefix == model_.nameOf(type.table()))
      name = rest;
    in.mention(name, Symbol::Kind::Row, model_.nameOf(type.table()), type);
  } else {
    in.mention(name, Symbol::Kind::EnumValue, model_.schema.enums[type.enumId()].name, type);
  }
  const NamePositions& names = type.isLink() ? model_.rows[type.table()] : model_.enumValues[type.enumId()];
  if (const auto found = names.find(name); found != names.end())
    return found->second;
  const auto has = [&](const NamePositions& others) { return others.contains(name); };
  const bool isOtherType = Fixed::isLiteral(name) || parseFlag(name) || llvm::any_of(model_.rows, has) ||
                           llvm::any_of(model_.enumValues, has);
  Diagnostic* error = in.error(isOtherType ? error::kWrongType : error::kUnknownName, item, range,
                               "`{}` is not {}", name, model_.describe(type));
  // Searching a million names for each of a million mistakes would never end.
  if (constexpr size_t kMostSuggestions = 20; !isOtherType && ++suggestions_ <= kMostSuggestions)
    suggestAmong(error, name, names.keys());
  return std::nullopt;
}

} // namespace bsm
