#include "frontend/games/resolve/resolver.h"

namespace bsm::games {

using Trait = Dialect::Trait;

std::span<const Step> Resolver::followPath(llvm::StringRef path, SourceRange range, const Scope* from) {
  // `"opinion(scope:host)"` is a call, and `owner?` a link that may be empty.
  path = path.take_front(path.find('('));
  llvm::SmallVector<Step, 4> steps;
  do {
    const bool takesRest =
        knowledge_.term(Name(path.split(':').first)).is(Trait::ValuePrefix) || isNumeric(path);
    const auto [text, rest] = takesRest ? std::pair(path, llvm::StringRef()) : path.split('.');
    Step& step = steps.emplace_back(readStep(text.rtrim('?'), steps.empty(), rest.empty()));
    step.from = from;
    step.to = from = scopeAfter(step, range);
    path = rest;
  } while (!path.empty());
  return llvm::ArrayRef(steps).copy(arena_);
}

Step Resolver::readStep(llvm::StringRef text, bool first, bool last) const {
  using enum Step::Is;
  const auto [word, data] = text.split(':');
  const Term& term = knowledge_.term(Name(word));
  Step step{Unknown, text, data};
  const auto as = [&](Step::Is is, Key* known = nullptr) {
    step.is = is;
    step.known = known;
    return step;
  };
  if (word.size() < text.size()) {
    if (term.is(Trait::ValuePrefix)) {
      step.scriptValue = place_.find(data.split('|').first, Content::Formula);
      return as(ScriptValue);
    }
    if (term.is(Trait::SavedPrefix) || term.is(Trait::VariablePrefix))
      return as(term.is(Trait::SavedPrefix) ? Saved : Variable);
    return term.prefix ? as(Prefixed, term.prefix) : step;
  }
  if (const std::optional<Path::Origin> origin = term.word ? originOf(term.word->keyword) : std::nullopt)
    return as(origin == Path::Origin::This ? This : origin == Path::Origin::Root ? Root : Prev);
  if (term.is(Trait::OtherScope))
    return as(Elsewhere);
  if (term.link || (term.prefix && !first))
    return as(Link, term.link ? term.link : term.prefix);
  if (step.scriptValue = last ? place_.find(text, Content::Formula) : DefinitionId(); step.scriptValue)
    return as(ScriptValue);
  if (last && term.trigger && (term.trigger->compares || !first))
    return as(Trigger, term.trigger);
  return first && (isNumeric(text) || isPath(text, term, knowledge_.profile.dialect)) ? as(Literal) : step;
}

const Scope* Resolver::scopeAfter(const Step& step, SourceRange range) {
  const auto reached = [&](Scopes kinds) {
    return store({kinds.none() ? kAnyScope : kinds, Scope::Reason::Step, step.text, range});
  };
  const Dialect& dialect = knowledge_.profile.dialect;
  switch (step.is) {
  case Step::Is::This: return step.from;
  case Step::Is::Root: return root_;
  case Step::Is::Prev: return step.from->prev ? step.from->prev : store({});
  case Step::Is::Link:
  case Step::Is::Prefixed: return reached(step.known->targets);
  case Step::Is::Saved:
    if (const Scope* saved = saved_.lookup(Name(step.data)))
      return saved;
    return store({kAnyScope, Scope::Reason::Saved, step.data, range});
  case Step::Is::Literal:
    return reached(knowledge_.scopeKinds.find(isNumeric(step.text) ? dialect.numberScope : dialect.tagScope));
  case Step::Is::Trigger: return step.known->compares ? reached(knowledge_.valueScope) : store({});
  case Step::Is::ScriptValue: return reached(knowledge_.valueScope);
  case Step::Is::Elsewhere:
  case Step::Is::Variable:
  case Step::Is::Unknown: return store({});
  }
  llvm_unreachable("every kind of step is handled");
}

} // namespace bsm::games
