#include "frontend/games/resolve/role_vote.h"

namespace bsm::games {
namespace {

bool isStep(const Term& term) {
  return term.word && isCommonWord(term.word->keyword) && term.word->startsStatement(Role::Formula) &&
         !term.word->startsStatement(Role::Effect);
}

/// Whether what the entry holds has the role of the block around it, whichever that is.
bool isTransparent(const Entry& entry, const Term& term, const Knowledge& knowledge) {
  if (!entry.isBlock())
    return false;
  if (term.word) {
    const Keyword keyword = term.word->keyword;
    return llvm::is_contained({Keyword::If, Keyword::ElseIf, Keyword::Else, Keyword::Group}, keyword) ||
           originOf(keyword);
  }
  return entry.key.starts_with("every_") || entry.key.starts_with("ordered_") ||
         isPath(entry.key, term, knowledge.profile.dialect);
}

} // namespace

void RoleVote::count(llvm::ArrayRef<Entry> entries, Expander& expander, const Place& place, unsigned depth) {
  constexpr unsigned kDeepest = 4;
  for (const Entry& entry : entries) {
    const Term& term = place.knowledge->term(Name(entry.key));
    if (entry.keyUnresolved || (depth > 0 && term.word && term.word->keyword == Keyword::Conditions))
      continue;
    if (!isTransparent(entry, term, *place.knowledge)) {
      countKey(entry, term, place);
    } else if (depth < kDeepest) {
      surelyScript_ |= term.word || entry.key.starts_with("every_");
      count(expander.children(entry), expander, place, depth + 1);
    }
  }
}

void RoleVote::countKey(const Entry& entry, const Term& term, const Place& place) {
  ++all_;
  if (entry.node->isBare())
    return;
  const auto sure = [&](uint32_t& votes) {
    ++votes;
    surelyScript_ = true;
  };
  modifiers_ += term.modifier && !entry.isBlock() ? 1 : 0;
  besideSteps_ += term.is(Dialect::Trait::ValueKey) ? 1 : 0;
  const bool isControl = term.word && isCommonWord(term.word->keyword) && term.word->roles != 0;
  const bool iterates = entry.isBlock() && entry.key.starts_with("any_");
  if (isStep(term))
    ++steps_;
  else if (isControl)
    sure(term.word->startsStatement(Role::Condition) ? triggers_ : effects_);
  else if (!iterates && (term.trigger || term.effect))
    ++(!term.effect ? triggers_ : !term.trigger ? effects_ : either_);
  else if (iterates || place.find(entry.key, Content::Condition))
    sure(triggers_);
  else if (place.find(entry.key, Content::Effect))
    sure(effects_);
  else if (entry.node->op > Operator::Equal || (!entry.isBlock() && entry.key.contains(':')) ||
           (term.word && originOf(term.word->keyword)))
    ++triggers_;
  else if (term.link && !entry.isBlock())
    ++links_;
}

Holds RoleVote::result(bool ofArguments) const {
  const auto atLeast = [&](uint32_t votes, double share) { return votes > 0 && votes >= share * all_; };
  if (steps_ > 0 && atLeast(steps_ + besideSteps_, 0.9) && (surelyScript_ || steps_ >= besideSteps_ / 8))
    return Holds::Value;
  if (atLeast(modifiers_, 0.5) && modifiers_ >= triggers_)
    return Holds::Modifiers;
  // Keys of data are often spelt like triggers, so those need something that only script has, or no other
  // key.
  if (effects_ > triggers_ && atLeast(effects_ + either_, surelyScript_ ? 0.15 : 0.5))
    return Holds::Effects;
  if (triggers_ > effects_ && (surelyScript_ ? atLeast(triggers_ + either_ + links_, 0.15)
                                             : !ofArguments && atLeast(triggers_ + either_ + links_, 0.95)))
    return Holds::Triggers;
  return Holds::Data;
}

} // namespace bsm::games
