#include "analysis/mistakes/statements.h"

namespace bsm::games {

std::string_view nounOf(Holds role) { return role == Holds::Triggers ? "trigger" : "effect"; }

bool isStrangeStatement(const Statement& statement, const Knowledge& knowledge) {
  using enum Meaning::Is;
  return (statement.role == Holds::Triggers || statement.role == Holds::Effects) &&
         !statement.node->isBare() && !statement.keyUnresolved &&
         statement.holder->sort != Shape::Sort::Guessed && !knowledge.trusts(statement.known) &&
         llvm::is_contained({Unknown, Builtin, Iterator, Field}, statement.is);
}

bool hasCertainRole(const Statement& statement, const Knowledge& knowledge) {
  using enum Meaning::Is;
  constexpr uint32_t kLeastBlocks = 20;
  const Statement* block = statement.parent;
  while (block->keyword() != Keyword::Conditions &&
         llvm::is_contained({Control, Case, Path, Iterator}, block->is))
    block = block->parent;
  const Shape& shape = *block->shape;
  return block->keyword() == Keyword::Conditions || shape.sort == Shape::Sort::Plain ||
         block->term->is(Dialect::Trait::OptionBlock) ||
         (knowledge.fromGame && shape.blocks >= kLeastBlocks && !shape.keys.contains(Name("")));
}

std::optional<Holds> otherRoleOf(const Statement& statement, const Report& report) {
  const Holds other = statement.role == Holds::Triggers ? Holds::Effects : Holds::Triggers;
  const Key* known = statement.term->statement(other);
  const Content content = other == Holds::Triggers ? Content::Condition : Content::Effect;
  const bool isLogic = statement.term->word && isCommonWord(*statement.keyword()) &&
                       statement.term->word->startsStatement(Role::Condition);
  if ((known && known->documented && (report.knowledge.hasLogs || statement.term->word)) ||
      (isLogic && other == Holds::Triggers) ||
      report.mod.definitions.find(statement.key, content, statement.tree().file))
    return other;
  return std::nullopt;
}

const Statement* firedEvent(const Statement& fire, const Report& report) {
  if (fire.keyword() != Keyword::Fire || fire.role != Holds::Effects)
    return nullptr;
  const Statement* id = &fire;
  for (const Statement& key : fire.children())
    if (report.knowledge.profile.costWords.is(key.key, CostWords::Part::EventName))
      id = &key;
  return id->node->isScalar() && !id->valueUnresolved ? id : nullptr;
}

bool isUsual(const Key* key, const Knowledge& knowledge) {
  return knowledge.trusts(key) || (key && key->uses > 2);
}

bool isSettled(const Shape& shape) {
  constexpr double kMostNovelty = 0.1;
  return shape.sort == Shape::Sort::Plain || shape.novelty <= kMostNovelty;
}

bool isWellKnown(uint32_t uses, const Report& report) {
  constexpr uint32_t kLeastUses = 50;
  return report.knowsAllNames() && uses >= kLeastUses;
}

bool isPlainName(llvm::StringRef word) {
  return !word.empty() &&
         llvm::all_of(word, [](char c) { return isNameLetter(c) || c == '.' || c == '-' || c == '\''; });
}

} // namespace bsm::games
