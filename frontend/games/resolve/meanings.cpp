#include "frontend/games/resolve/meanings.h"

namespace bsm::games {
namespace {

using Is = Meaning::Is;
using Trait = Dialect::Trait;

bool isTag(llvm::StringRef word) {
  return word.size() == 3 && llvm::isUpper(word[0]) &&
         llvm::all_of(word, [](char c) { return llvm::isUpper(c) || llvm::isDigit(c); });
}

std::optional<Meaning> fieldOf(const Entry& entry, Name name, const Shape& holder, const Term& term) {
  const llvm::StringRef field = fieldName(entry);
  Key* key = holder.keys.lookup(field.size() == entry.key.size() && field != "0" ? name : Name(field));
  return key ? std::optional(Meaning{.is = Is::Field, .term = &term, .known = key, .shape = key->shape})
             : std::nullopt;
}

/// The shape of what a control word holds; null for one that takes no block here. Nothing if the word is no
/// control word in this role.
std::optional<Shape*> controlShape(const Term& term, Holds holds, const Knowledge& knowledge) {
  const Key* own = term.statement(holds);
  Shape* const ownShape =
      own && own->shape && own->shape->holds == holds ? own->shape : of(knowledge.guessed, holds);
  switch (term.word->keyword) {
  case Keyword::If:
  case Keyword::ElseIf:
  case Keyword::Else: return of(knowledge.plain, holds);
  case Keyword::Conditions: return of(knowledge.plain, Holds::Triggers);
  case Keyword::Group:
  case Keyword::Skip: return ownShape;
  case Keyword::Switch: return of(knowledge.guessed, Holds::Data);
  case Keyword::Random:
  case Keyword::While: return holds == Holds::Effects ? std::optional(ownShape) : std::nullopt;
  case Keyword::RandomList:
    return holds == Holds::Effects ? std::optional(of(knowledge.guessed, Holds::Data)) : std::nullopt;
  default: break;
  }
  const Role role = holds == Holds::Triggers ? Role::Condition : Role::Formula;
  if (holds == Holds::Effects || !isCommonWord(term.word->keyword) || !term.word->startsStatement(role))
    return std::nullopt;
  return of(knowledge.plain, holds);
}

std::optional<Meaning> iteratorOf(const Entry& entry, Holds holds, const Term& term, const Place& place) {
  const auto split = place.knowledge->profile.vocabulary.splitPrefix(entry.key);
  if (!split || !entry.isBlock() || term.word)
    return std::nullopt;
  // An iterator of the wrong role still holds what its own prefix says.
  const Holds inside = fitsRole(split->prefix, Role::Condition) ? Holds::Triggers
                       : holds == Holds::Value                  ? Holds::Value
                                                                : Holds::Effects;
  return Meaning{.is = Is::Iterator,
                 .term = &term,
                 .known = term.statement(inside),
                 .prefix = split->prefix,
                 .shape = of(place.knowledge->iterators, inside)};
}

bool changesScope(const Entry& entry, const Term& term, const Dialect& dialect) {
  return isPath(entry.key, term, dialect) || (!dialect.numberScope.empty() && isNumeric(entry.key));
}

std::optional<Meaning> statementOf(const Entry& entry, Holds holds, const Term& term, const Place& place) {
  const Knowledge& knowledge = *place.knowledge;
  const Dialect& dialect = knowledge.profile.dialect;
  Key* const builtin = holds == Holds::Value ? nullptr : term.statement(holds);
  if (term.word && (entry.isBlock() || holds != Holds::Effects))
    if (const std::optional<Shape*> shape = controlShape(term, holds, knowledge);
        shape && (entry.isBlock() || term.word->keyword != Keyword::Conditions))
      return Meaning{.is = Is::Control, .term = &term, .known = builtin, .shape = *shape};
  if (holds != Holds::Value && !term.word && !(builtin && builtin->documented))
    if (const DefinitionId callee =
            place.find(entry.key, holds == Holds::Triggers ? Content::Condition : Content::Effect))
      return Meaning{
          .is = Is::Call, .term = &term, .callee = callee, .shape = of(knowledge.guessed, Holds::Data)};
  if (std::optional<Meaning> iterator = iteratorOf(entry, holds, term, place))
    return iterator;
  const bool entersScope = entry.isBlock() && entry.node->op <= Operator::Equal;
  if (entersScope && (!builtin || !builtin->documented || term.link) && changesScope(entry, term, dialect))
    return Meaning{.is = Is::Path, .term = &term, .shape = of(knowledge.plain, holds)};
  if (builtin && builtin->documented)
    return Meaning{.is = Is::Builtin, .term = &term, .known = builtin, .shape = builtin->shape};
  if (holds == Holds::Triggers &&
      (isPath(entry.key, term, dialect) || isNumeric(entry.key) || place.find(entry.key, Content::Formula)))
    return Meaning{.is = Is::Path, .term = &term, .shape = of(knowledge.plain, Holds::Value)};
  if (builtin)
    return Meaning{.is = Is::Builtin, .term = &term, .known = builtin, .shape = builtin->shape};
  return std::nullopt;
}

/// The entries of a call, a `switch` and a `random_list` are not looked up.
std::optional<Meaning> partOf(const Entry& entry, const Meaning& parent, Holds outer, const Term& term,
                              const Knowledge& knowledge) {
  if (parent.is == Is::Call)
    return Meaning{.is = Is::Argument, .term = &term};
  if (parent.is != Is::Control || !parent.shape || parent.shape->holds != Holds::Data)
    return std::nullopt;
  if (entry.isBlock() && !term.is(Trait::ValueKey))
    return Meaning{.is = Is::Case, .term = &term, .shape = of(knowledge.cases, outer)};
  return Meaning{.is = Is::Field, .term = &term};
}

} // namespace

Meaning meaningOf(const Entry& entry, const Shape& holder, const Meaning& parent, const Place& place) {
  const Knowledge& knowledge = *place.knowledge;
  const Name name(entry.key);
  const Term& term = knowledge.term(name);
  const auto given = [&](Meaning meaning) {
    meaning.role = holder.holds;
    return meaning;
  };
  if (const std::optional<Meaning> part = partOf(entry, parent, parent.role, term, knowledge))
    return given(*part);
  if (entry.keyUnresolved || entry.node->keyKind == SyntaxKind::Error)
    return given({.term = &term});
  const bool fieldsFirst = holder.sort == Shape::Sort::Definition || holder.sort == Shape::Sort::Arguments;
  if (fieldsFirst)
    if (const std::optional<Meaning> field = fieldOf(entry, name, holder, term))
      return given(*field);
  std::optional<Meaning> meaning;
  if (isScript(holder.holds) && !entry.node->isBare())
    meaning = statementOf(entry, holder.holds, term, place);
  else if (holder.holds == Holds::Modifiers && term.modifier && !entry.isBlock())
    meaning = {.is = Is::Modifier, .term = &term, .known = term.modifier};
  // `type` is a link somewhere, but in an iterator it is the iterator's own key.
  if (!fieldsFirst && (!meaning || (meaning->is == Is::Path && !entry.isBlock())))
    if (const std::optional<Meaning> field = fieldOf(entry, name, holder, term))
      return given(*field);
  if (meaning)
    return given(*meaning);
  if (holder.others && !entry.node->isBare())
    return given({.is = Is::Named, .term = &term, .known = holder.others, .shape = holder.others->shape});
  return given({.term = &term});
}

llvm::StringRef fieldName(const Entry& entry) {
  if (entry.key.empty() || llvm::isAlpha(entry.key[0]))
    return entry.key;
  return isNumeric(entry.key) || entry.key[0] == '@' ? "0" : entry.key;
}

llvm::StringRef withoutOverride(llvm::StringRef key, const Profile& profile) {
  const auto [prefix, name] = key.split(':');
  return !name.empty() && profile.files.findPrefix(prefix) ? name : key;
}

bool isPath(llvm::StringRef word, const Term& term, const Dialect& dialect) {
  if (term.link || term.is(Trait::OtherScope) || (term.word && originOf(term.word->keyword)))
    return true;
  return llvm::any_of(word, [](char c) { return c == ':' || c == '.' || c == '(' || c == '?'; })
             ? !isNumeric(word)
             : // `NOR` is Norway too.
             !dialect.tagScope.empty() && isTag(word) && (!term.word || term.word->keyword == Keyword::Nor);
}

std::optional<Content> namedRuleOf(const Entry* before, const Place& place) {
  if (before && before->node->isBare()) {
    const Term& term = place.knowledge->term(Name(withoutOverride(before->value, place.knowledge->profile)));
    if (term.is(Trait::LocalTrigger) || term.is(Trait::LocalEffect))
      return term.is(Trait::LocalTrigger) ? Content::Condition : Content::Effect;
  }
  return isNamedRule(place.content) ? std::optional(place.content) : std::nullopt;
}

Holds holdsOf(Content namedRule) {
  return namedRule == Content::Condition ? Holds::Triggers
         : namedRule == Content::Formula ? Holds::Value
                                         : Holds::Effects;
}

const Profile::PolledBlock* polledBlockOf(const Entry& entry, unsigned depth, const Place& place) {
  if (!place.polled || depth == 0 || depth > (place.polled->grouped ? 2 : 1))
    return nullptr;
  for (const Profile::PolledBlock& block : place.polled->blocks)
    if (entry.key.equals_insensitive(block.key))
      return &block;
  return nullptr;
}

std::optional<Holds> declaredRole(const Entry& entry, const Term& term, unsigned depth, const Place& place) {
  if (const Profile::PolledBlock* block = polledBlockOf(entry, depth, place))
    return isNamedRule(block->content) ? std::optional(holdsOf(block->content)) : std::nullopt;
  const bool inEntry = place.content == Content::Event || place.content == Content::Action;
  const unsigned blockDepth =
      place.content == Content::Action && !place.knowledge->profile.actionGroup.empty() ? 2 : 1;
  if (!inEntry || depth != blockDepth)
    return std::nullopt;
  if (term.word && term.word->keyword == Keyword::Conditions)
    return Holds::Triggers;
  return term.is(Trait::EffectBlock) || term.is(Trait::OptionBlock) ? std::optional(Holds::Effects)
                                                                    : std::nullopt;
}

} // namespace bsm::games
