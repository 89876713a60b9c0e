#include "frontend/language/rule_checker.h"
#include "frontend/model/lookups.h"

namespace bsm {
namespace {

node::Step::Op operationOf(Prefix prefix) {
  switch (prefix) {
  case Prefix::Add: return node::Step::Op::Add;
  case Prefix::Subtract: return node::Step::Op::Subtract;
  case Prefix::Multiply: return node::Step::Op::Multiply;
  default: return node::Step::Op::Set;
  }
}

} // namespace

RuleChecker::Statement RuleChecker::effect(const Item& item, Keyword keyword, Scope scope) {
  switch (keyword) {
  case Keyword::Random: return chance(item, scope);
  case Keyword::RandomList: return randomList(item, scope);
  case Keyword::While: return loop(item, scope);
  case Keyword::TriggerEvent: return trigger(item, Content::Event, scope);
  case Keyword::TriggerAction: return trigger(item, Content::Action, scope);
  case Keyword::MovePopulation: return movePopulation(item, scope);
  case Keyword::AddModifier: return addModifier(item, scope);
  case Keyword::RemoveModifier: return node::RemoveModifier{modifier(item, scope)};
  case Keyword::SaveScopeValueAs: return saveValue(item, scope);
  case Keyword::SaveScopeAs: {
    const Type type = Type::link(scope.self);
    return node::Save{{save(item, scope.self ? std::optional(type) : std::nullopt), type,
                       currentRow(in_->keyRange(item), scope)}};
  }
  case Keyword::Destroy:
    if (scope.self == kWorld)
      in_->keyError(error::kWrongScope, item, "the world cannot be destroyed");
    return in_->flag(item) == true ? Statement(node::Destroy{}) : std::nullopt;
  case Keyword::Log: return line(item, scope);
  default: llvm_unreachable("this keyword starts no effect");
  }
}

/// `set_F`, `add_L`, `create_T` and their like. False if the key is none of them.
bool RuleChecker::change(const Item& item, Vocabulary::Prefixed word, Scope scope, Statement& result) {
  if (word.prefix == Prefix::Create) {
    const TableId table = model_.tables.lookup(word.name);
    if (!table || table == kWorld)
      return false;
    in_->mention(word.name, Symbol::Kind::Table);
    result = create(item, table, scope);
    return true;
  }
  const llvm::StringRef name = fieldNameIn(word.name);
  const llvm::ArrayRef<FieldId> fields = model_.fieldsNamed(name);
  const FieldId field =
      !scope.self && fields.size() == 1 ? fields.front() : model_.findField(name, scope.self);
  if (field && word.prefix != Prefix::Remove) {
    in_->mention(name, Symbol::Kind::Field, model_.nameOf(schema_.fields[field].table),
                 schema_.fields[field].type);
    result = changeField(item, word.prefix, field, keyIn(keyOf(item), word.name, field, scope), scope);
    return true;
  }
  const bool changesList = word.prefix == Prefix::Add || word.prefix == Prefix::Remove;
  const CollectionId id = changesList ? findCollection(word.name, scope) : CollectionId();
  if (!id || !schema_.collections[id].owner)
    return false;
  const Collection& list = schema_.collections[id];
  if (list.kind == Collection::Kind::Linked)
    in_->keyError(error::kWrongType, item, "`{}` is no list; use `set_{}` on the `{}`", word.name,
                  schema_.fields[list.link].name, model_.nameOf(list.members));
  in_->expectAssignment(item);
  result = node::ChangeList{id, word.prefix == Prefix::Add, value(item, Type::link(list.members), scope)};
  return true;
}

RuleChecker::Statement RuleChecker::changeField(const Item& item, Prefix prefix, FieldId field, Value key,
                                                Scope scope) {
  const Field& changed = schema_.fields[field];
  checkWritable(item, field);
  if (prefix != Prefix::Set && !changed.type.isNumeric()) {
    in_->keyError(error::kWrongType, item, "`{0}` is {1}, so it can only be set: `set_{0}`", changed.name,
                  model_.describe(changed.type));
    return node::Unknown{};
  }
  in_->expectAssignment(item);
  return node::ChangeField{field, operationOf(prefix), value(item, changed.type, scope, Draws::Yes), key};
}

void RuleChecker::checkWritable(const Item& item, FieldId field) {
  if (schema_.fields[field].isWrittenByEngine)
    in_->keyError(error::kWrongType, item, "`{}` has `writer = engine`, so no script can change it",
                  schema_.fields[field].name);
}

node::Create RuleChecker::create(const Item& item, TableId table, Scope scope) {
  KeyedBlock keys(*in_, item);
  const std::optional<Item> name = keys.take("save_scope_as");
  const std::span<const node::Assignment> fields = assignments(keys.rest(), table, scope);
  return {table, name ? save(*name, Type::link(table)) : SavedNameId(), fields};
}

std::span<const node::Assignment> RuleChecker::assignments(llvm::ArrayRef<Item> items, TableId table,
                                                           Scope scope) {
  llvm::SmallVector<node::Assignment> fields;
  llvm::SmallDenseSet<llvm::StringRef, 8> given;
  for (const Item& item : items) {
    const FieldId field = lookUpField(*in_, model_, item, in_->keyRange(item), fieldNameIn(item.key), table);
    if (field && !given.insert(item.key).second) {
      in_->keyError(error::kDuplicate, item, "`{}` is already given", item.key);
    } else if (field && in_->expectAssignment(item)) {
      checkWritable(item, field);
      const Value key = keyIn(keyOf(item), item.key, field, scope);
      fields.push_back({field, value(item, schema_.fields[field].type, scope, Draws::Yes), key});
    }
  }
  return copy<node::Assignment>(fields);
}

RuleChecker::Statement RuleChecker::movePopulation(const Item& item, Scope scope) {
  const Population* population =
      scope.self && schema_.tables[scope.self].population ? &*schema_.tables[scope.self].population : nullptr;
  if (scope.self && !population)
    in_->keyError(error::kWrongScope, item, "`{}` has no `population`, so its rows cannot move",
                  model_.nameOf(scope.self));
  if (!population || !population->place)
    return faulty(item, Role::Formula, scope);

  KeyedBlock keys(*in_, item);
  node::MovePopulation::Parts parts;
  parts.to = optionalValue(keys.take("to"), schema_.fields[population->place].type, scope);
  parts.amount = optionalValue(keys.take("amount"), Type{}, scope, Draws::Yes);
  const Items traits = keys.entries("set");
  parts.traits = assignments(traits, scope.self, scope);
  for (const Item& trait : traits)
    if (const FieldId field = model_.findField(fieldNameIn(trait.key), scope.self);
        field && !llvm::is_contained(population->traits, field))
      in_->keyError(error::kWrongType, trait, "a move can change only `traits`, and `{}` is not one",
                    trait.key);
  keys.rejectRest();
  return node::MovePopulation{make(parts)};
}

RuleChecker::Statement RuleChecker::addModifier(const Item& item, Scope scope) {
  if (!item.isBlock())
    return node::AddModifier{modifier(item, scope), nullptr};
  KeyedBlock keys(*in_, item);
  const std::optional<Item> name = keys.require("name");
  const node::AddModifier added{name ? modifier(*name, scope) : ModifierId(),
                                optionalValue(keys.take("days"), Type{}, scope, Draws::Yes),
                                optionalValue(keys.take("multiplier"), Type{}, scope, Draws::Yes)};
  keys.rejectRest();
  return added;
}

} // namespace bsm
