#include "frontend/language/rule_names.h"

namespace bsm {
namespace {

bool isDerivedWord(const Model& model, llvm::StringRef name, Role role) {
  const std::optional<Vocabulary::Prefixed> split = model.vocabulary.splitPrefix(name);
  if (!split || !fitsRole(split->prefix, role))
    return false;
  const auto hasCollection = [&](auto test) {
    return llvm::any_of(model.collectionsNamed(split->name),
                        [&](CollectionId id) { return test(model.schema.collections[id].kind); });
  };
  const bool isList = hasCollection([](Collection::Kind kind) { return kind == Collection::Kind::List; });
  const bool isField = llvm::any_of(model.fieldsNamed(split->name), [&](FieldId id) {
    return split->prefix == Prefix::Set || model.schema.fields[id].type.isNumeric();
  });
  switch (split->prefix) {
  case Prefix::Create: return model.tables.contains(split->name);
  case Prefix::Has: return false;
  case Prefix::Remove: return isList;
  case Prefix::Add: return isList || isField;
  default: return isIterator(split->prefix) ? !model.collectionsNamed(split->name).empty() : isField;
  }
}

/// What else the name is, or nothing. A formula's name starts a comparison, so it shares a condition's place.
std::string_view otherMeaning(const CheckContext& context, const Definition& definition) {
  const Model& model = context.model;
  const Role role = definition.content == Content::Effect ? Role::Effect : Role::Condition;
  if (const Word* word = model.vocabulary.findReserved(definition.name);
      word && (word->roles == 0 || word->startsStatement(role)))
    return "one of the language's own words";
  if (llvm::any_of(model.fieldsNamed(definition.name), [&](FieldId id) {
        return role == Role::Condition || model.schema.fields[id].type.isLink();
      }))
    return "a field";
  if (isDerivedWord(model, definition.name, role))
    return "a statement that the schema gives";
  if (definition.content == Content::Formula &&
      context.definitions.find(definition.name, Content::Condition, {}))
    return "a condition";
  return Fixed::isLiteral(definition.name) ? "a number" : "";
}

} // namespace

void checkRuleNames(const CheckContext& context, Diagnostics& diagnostics) {
  for (const DefinitionId id : context.definitions.inLoadOrder) {
    const Definition& definition = context.definitions[id];
    if (!isNamedRule(definition.content) || definition.declaration().probe)
      continue;
    if (const std::string_view other = otherMeaning(context, definition); !other.empty())
      diagnostics.push_back({&error::kDuplicate, definition.declaration().nameRange,
                             formatted("`{}` is already {}, so the {} needs another name", definition.name,
                                       other, nameOf(definition.content))});
  }
}

} // namespace bsm
