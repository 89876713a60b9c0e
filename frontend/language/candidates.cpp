#include "frontend/language/candidates.h"

#include "support/overloaded.h"

namespace bsm {
namespace {

using Kind = Symbol::Kind;

class Lister {
public:
  Lister(const CheckContext& context, const Wanted& wanted, llvm::function_ref<void(Candidate)> offer)
      : context_(context), model_(context.model), schema_(model_.schema), wanted_(wanted), offer_(offer) {}

  void statements(Role role) const {
    if (role == Role::Condition)
      values(std::nullopt);
    else
      values(Type::link({}));
    if (wanted_.afterLink)
      return;
    for (const auto& [spelling, word] : model_.vocabulary.words())
      if (word.startsStatement(role))
        offer_({spelling.str(), {Kind::Keyword, spelling.str()}});
    if (role != Role::Formula)
      definitions(contentOf(role));
    for (const auto& [spelling, prefix] : model_.vocabulary.prefixes)
      if (fitsRole(prefix, role))
        prefixed(spelling.str(), prefix);
  }

  /// Links are always offered, since a path may go on to a value of any type.
  void values(std::optional<Type> type) const {
    fields("", [&](Type field) { return !type || field.isLink() || valueType(field) == valueType(*type); });
    if (!type || type->isNumeric()) {
      definitions(Content::Formula);
      symbols(Kind::ModifierKey, "modifier:");
    }
    if (wanted_.afterLink)
      return;
    for (const auto& [spelling, word] : model_.vocabulary.words())
      if (keywordFits(word.keyword, type))
        offer_({spelling.str(), {Kind::Keyword, spelling.str()}});
    symbols(Kind::SavedName, "scope:");
    if (type && type->kind == Type::Kind::Enum)
      for (const std::string& value : schema_.enums[type->enumId()].values)
        offer_({value, {Kind::EnumValue, value, schema_.enums[type->enumId()].name}, type});
  }

  void symbols(Kind kind, const std::string& prefix = {}) const {
    const auto each = [&](const auto& names, const std::string& owner = {}) {
      for (const llvm::StringRef name : names)
        offer_({prefix + name.str(), {kind, name.str(), owner}});
    };
    switch (kind) {
    case Kind::Table: return each(model_.tables.keys());
    case Kind::Enum: return each(model_.enums.keys());
    case Kind::ModifierKey: return each(model_.modifierKeys.keys());
    case Kind::Field: return fields(prefix, [](Type) { return true; });
    case Kind::Row:
      return wanted_.table ? each(model_.rows[wanted_.table].keys(), model_.nameOf(wanted_.table).str())
                           : void();
    case Kind::SavedName:
      for (const SavedNameId id : context_.program.savedNames.ids())
        if (context_.saved.isSaved(id))
          each(std::array{context_.program.savedNames[id]});
      return;
    case Kind::Text: return definitions(Content::Text);
    default: return isDefinition(kind) ? definitions(contentOf(kind)) : void();
    }
  }

private:
  static bool keywordFits(Keyword keyword, std::optional<Type> type) {
    if (keyword == Keyword::Yes || keyword == Keyword::No)
      return type && type->kind == Type::Kind::Bool;
    if (keyword == Keyword::None)
      return type && type->isLink() && type->table();
    return originOf(keyword) || (keyword == Keyword::Day && (!type || type->isNumeric()));
  }

  bool belongsHere(TableId owner) const { return !owner || !wanted_.table || owner == wanted_.table; }

  void fields(const std::string& prefix, llvm::function_ref<bool(Type)> accepts) const {
    for (const Field& field : schema_.fields)
      if (belongsHere(field.table) && accepts(field.type))
        offer_(
            {prefix + field.name, {Kind::Field, field.name, model_.nameOf(field.table).str()}, field.type});
  }

  void prefixed(const std::string& spelling, Prefix prefix) const {
    if (prefix >= Prefix::Set && prefix <= Prefix::Multiply)
      fields(spelling, [&](Type type) { return prefix == Prefix::Set || type.isNumeric(); });
    for (const Collection& collection : schema_.collections) {
      const bool isTable = collection.kind == Collection::Kind::Table;
      const bool changes =
          collection.kind == Collection::Kind::List && (prefix == Prefix::Add || prefix == Prefix::Remove);
      if (belongsHere(collection.owner) &&
          (isIterator(prefix) || changes || (!isTable && prefix == Prefix::Has) ||
           (isTable && prefix == Prefix::Create)))
        offer_({spelling + collection.name,
                {isTable ? Kind::Table : Kind::Collection, collection.name,
                 model_.nameOf(collection.owner).str()},
                Type::link(collection.members)});
    }
  }

  void definitions(Content content) const {
    for (const DefinitionId id : context_.definitions.inLoadOrder) {
      const Definition& definition = context_.definitions[id];
      if (definition.content != content || definition.declaration().probe ||
          (definition.localTo && definition.localTo != wanted_.file))
        continue;
      if (const TableId scope = context_.scopeOf(definition);
          belongsHere(scope) || (isEntry(content) && scope == kWorld))
        offer_({definition.name.str(), context_.symbolOf(definition)});
    }
  }

  const CheckContext& context_;
  const Model& model_;
  const Schema& schema_;
  const Wanted& wanted_;
  llvm::function_ref<void(Candidate)> offer_;
};

} // namespace

void forEachCandidate(const CheckContext& context, const Wanted& wanted,
                      llvm::function_ref<void(Candidate)> offer) {
  const Lister lister(context, wanted, offer);
  std::visit(Overloaded{[&](Role role) { lister.statements(role); },
                        [&](std::optional<Type> type) { lister.values(type); },
                        [&](Kind kind) { lister.symbols(kind); }},
             wanted.what);
}

} // namespace bsm
