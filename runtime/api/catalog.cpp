#include "runtime/api/catalog.h"

#include "runtime/bundle/verify_data.h"
#include "runtime/queries/ruling.h"
#include "support/failure.h"
#include "support/suggest.h"

namespace bsm::api {
namespace {

// A handle's bits, from the top: 28 of the tag, 4 of the kind, 32 of the index.
constexpr int kKindShift = 32;
constexpr int kTagShift = 36;

constexpr std::array<std::string_view, BSM_LANGUAGE + 1> kNouns{
    "table",   "enum",  "field",    "collection", "formula or condition",
    "command", "event", "modifier", "language"};

static_assert(BSM_NUMBER == static_cast<int>(Type::Kind::Number) &&
              BSM_INT == static_cast<int>(Type::Kind::Int) &&
              BSM_BOOL == static_cast<int>(Type::Kind::Bool) &&
              BSM_ENUM == static_cast<int>(Type::Kind::Enum) &&
              BSM_LINK == static_cast<int>(Type::Kind::Link) && BSM_NO_SERIAL == Setup::kEmptyLink);

/// Whether things of different tables may share a name.
bool needsTable(bsm_kind kind) { return kind == BSM_FIELD || kind == BSM_COLLECTION || kind == BSM_RULE; }

/// What says no more than its type.
TypedValue blankOf(Type type) { return {type, type.isLink() ? Setup::kEmptyLink : 0}; }

} // namespace

Catalog::Catalog(const Bundle& bundle, uint64_t tag)
    : bundle_(bundle), tag_(tag >> kTagShift | 1), files_(arena_.texts(bundle.files)),
      pointTexts_(bundle.tracePoints.size()) {
  addSchema();
  addBuiltInCommands();
  for (const EntryId id : bundle.entries.ids())
    addEntry(id);
  addModifiers();
  for (const auto& [index, language] : llvm::enumerate(bundle.languages))
    add(BSM_LANGUAGE, index, language);
}

bsm_item& Catalog::add(bsm_kind kind, uint32_t index, std::string_view name, TableId table) {
  Shelf& shelf = shelves_[kind];
  const bsm_item item{handleOf(kind, index), arena_.text(name), table ? handleOf(BSM_TABLE, table.index) : 0};
  shelf.positions.try_emplace(index, shelf.items.size());
  shelf.named.try_emplace({needsTable(kind) ? item.table : 0, item.name}, shelf.items.size());
  return shelf.items.emplace_back(item);
}

void Catalog::setParts(bsm_item& item, const std::vector<bsm_part>& parts) {
  item.parts = arena_.array(parts, [](const bsm_part& part) { return part; });
  item.part_count = parts.size();
}

void Catalog::addSchema() {
  const Schema& schema = bundle_.schema;
  for (const EnumId id : schema.enums.ids()) {
    std::vector<bsm_part> values;
    for (const std::string& name : schema.enums[id].values)
      values.push_back({arena_.text(name), toValue({Type::enumeration(id), std::ssize(values)})});
    setParts(add(BSM_ENUMERATION, id.index, schema.enums[id].name), values);
  }
  for (const TableId table : schema.tables.ids()) {
    add(BSM_TABLE, table.index, schema.tables[table].name).flags =
        table == schema.playable ? BSM_PLAYABLE : 0;
    for (const FieldId id : schema.tables[table].fields) {
      const Field& field = schema.fields[id];
      bsm_item& item = add(BSM_FIELD, id.index, field.name, table);
      item.value = toValue(field.type.isLink() ? blankOf(field.type) : TypedValue{field.type, field.initial});
      item.key = field.key ? toValue({*field.key}).of : 0;
      item.flags = field.isWrittenByEngine ? BSM_ENGINE_WRITES : 0;
    }
  }
  for (const CollectionId id : schema.collections.ids()) {
    if (const Collection& collection = schema.collections[id]; collection.kind != Collection::Kind::Table) {
      bsm_item& item = add(BSM_COLLECTION, id.index, collection.name, collection.owner);
      item.value = toValue(blankOf(Type::link(collection.members)));
      item.flags = collection.kind == Collection::Kind::List ? BSM_LIST : 0;
    }
  }
}

void Catalog::addBuiltInCommands() {
  const TableId playable = bundle_.schema.playable;
  for (const auto& [position, name] : llvm::enumerate(kBuiltInCommands)) {
    const auto kind = static_cast<Ruling::Kind>(position);
    if (!playable && (kind == Ruling::Kind::ChooseCountry || kind == Ruling::Kind::ChooseOption))
      continue;
    bsm_item& item = add(BSM_COMMAND, bundle_.entries.size() + position, name);
    if (kind == Ruling::Kind::ChooseCountry)
      setParts(item, {{"country", toValue(blankOf(Type::link(playable)))}});
    else if (kind == Ruling::Kind::ChooseOption)
      setParts(item, {{"id", {BSM_INT}}, {"option", {BSM_ENUM}}});
  }
}

void Catalog::addEntry(EntryId id) {
  const EntryPoint& entry = bundle_.entries[id];
  std::vector<bsm_part> parts;
  if (entry.isQuery()) {
    add(BSM_RULE, id.index, entry.name, entry.scope).value = toValue({entry.resultType()});
  } else if (entry.kind == EntryPoint::Kind::Command) {
    for (const auto& [name, type] : entry.parameters)
      parts.push_back({arena_.text(bundle_.savedNames[name]), toValue(blankOf(type)),
                       entry.control == parts.size() ? unsigned{BSM_CONTROLLED} : 0});
    setParts(add(BSM_COMMAND, id.index, entry.name), parts);
  } else if (entry.kind == EntryPoint::Kind::Event) {
    for (const EntryPoint::Option& option : entry.options)
      parts.push_back({arena_.text(option.name)});
    setParts(add(BSM_EVENT, id.index, entry.name, entry.scope), parts);
  }
}

void Catalog::addModifiers() {
  for (const auto& [index, modifier] : llvm::enumerate(bundle_.modifiers)) {
    std::vector<bsm_part> keys;
    keys.reserve(modifier.amounts.size());
    for (const auto& [sum, amount] : modifier.amounts)
      keys.push_back({arena_.text(modifierKeyName(bundle_, sum)), toValue({{}, amount.raw})});
    setParts(
        add(BSM_MODIFIER, index, modifierName(bundle_, index), bundle_.schema.fields[modifier.end].table),
        keys);
  }
}

void Catalog::requireFormat2(std::string_view what) const {
  if (bundle_.format < 2)
    throw Failure("this bundle is of format 1, which holds no {}; build it again with this version of bsm",
                  what);
}

const Catalog::Shelf& Catalog::shelfOf(bsm_kind kind) const {
  if (static_cast<size_t>(kind) >= kKinds)
    throw Failure("{} is not a bsm_kind", static_cast<int>(kind));
  if (kind == BSM_RULE)
    requireFormat2("formulas or conditions for an engine");
  return shelves_[kind];
}

std::span<const bsm_item> Catalog::list(bsm_kind kind) const {
  static constexpr bsm_item kNothing{};
  const std::vector<bsm_item>& items = shelfOf(kind).items;
  return {items.empty() ? &kNothing : items.data(), items.size()};
}

const bsm_item& Catalog::find(bsm_kind kind, const char* table, std::string_view name) const {
  const Shelf& shelf = shelfOf(kind);
  if (needsTable(kind) && !table)
    throw Failure("`table` is null, and a {} needs one", kNouns[kind]);
  const bsm_handle owner = needsTable(kind) ? find(BSM_TABLE, nullptr, table).handle : 0;
  if (const auto found = shelf.named.find({owner, name}); found != shelf.named.end())
    return shelf.items[found->second];
  Suggester meant(name);
  for (const bsm_item& item : shelf.items)
    if (!owner || item.table == owner)
      meant.offer(item.name);
  throw Failure("{}",
                withSuggestion(formatted("{} no {} `{}`", owner ? formatted("`{}` has", table) : "there is",
                                         kNouns[kind], name),
                               meant.best()));
}

bsm_handle Catalog::handleOf(bsm_kind kind, uint32_t index) const {
  return tag_ << kTagShift | static_cast<uint64_t>(kind) << kKindShift | index;
}

const bsm_item& Catalog::item(bsm_handle handle) const {
  if (const size_t kind = handle >> kKindShift & 15; handle >> kTagShift == tag_ && kind < kKinds)
    if (const auto found = shelves_[kind].positions.find(static_cast<uint32_t>(handle));
        found != shelves_[kind].positions.end())
      return shelves_[kind].items[found->second];
  throw Failure("{}", handle == 0 ? "the handle is 0"
                                  : "the handle is not one of this game's bundle; look it up again");
}

uint32_t Catalog::indexOf(bsm_handle handle, bsm_kind kind) const {
  const auto index = static_cast<uint32_t>(handle);
  if (const bsm_item& found = item(handle); handle != handleOf(kind, index))
    throw Failure("the handle is that of `{}`, which is no {}", found.name, kNouns[kind]);
  return index;
}

bsm_datum Catalog::toValue(TypedValue value) const {
  const Type type = value.type;
  const bool isOf = type.isLink() || type.kind == Type::Kind::Enum;
  return {static_cast<bsm_type>(type.kind),
          isOf ? handleOf(type.isLink() ? BSM_TABLE : BSM_ENUMERATION, type.index) : 0, value.value};
}

TypedValue Catalog::toTyped(const bsm_datum& value) const {
  if (static_cast<unsigned>(value.type) > BSM_LINK)
    throw Failure("{} is not a bsm_type", static_cast<int>(value.type));
  Type type{static_cast<Type::Kind>(value.type)};
  if (value.type == BSM_LINK || value.type == BSM_ENUM)
    type.index = indexOf(value.of, value.type == BSM_LINK ? BSM_TABLE : BSM_ENUMERATION);
  if (!canHold(bundle_.schema, type, value.raw) || (type.isLink() && value.raw < BSM_NO_SERIAL))
    throw Failure("{} is not a value of its type", value.raw);
  return {type, value.raw};
}

const char* Catalog::textOf(PointId point) {
  const char*& text = pointTexts_[point];
  if (!text)
    text = arena_.text(bundle_.tracePoints[point].text);
  return text;
}

} // namespace bsm::api
