#include "analysis/mistakes/statements.h"

namespace bsm::games {
namespace {

/// Stellaris's `optimize_memory`.
bool isLoneWord(const Statement& statement, const Report& report) {
  const Word* word = report.knowledge.term(Name(statement.value)).word;
  return word && word->keyword == Keyword::Plain;
}

void checkStrayWord(const Statement& statement, Report& report) {
  if (!statement.node->isBare() || !statement.node->isScalar() || !statement.parent ||
      usesParameter(statement) || isLoneWord(statement, report) ||
      statement.holder->sort != Shape::Sort::Plain || statement.parent->node->kind == SyntaxKind::TaggedBlock)
    return;
  if (!hasCertainRole(statement, report.knowledge))
    return;
  // An argument may be an operator, and stray words in a row are one mistake.
  const std::span<const Statement> siblings = statement.parent->children();
  if (&statement != &siblings.back() && (&statement + 1)->node->isBare() && usesParameter(*(&statement + 1)))
    return;
  if (&statement != &siblings.front() &&
      ((&statement - 1)->node->isBare() || (&statement - 1)->node->kind == SyntaxKind::Optional))
    return;
  report.add(statement.valueRange(), "`{}` stands alone; a{} {} needs `=` and a value", statement.value,
             statement.role == Holds::Effects ? "n" : "", nounOf(statement.role));
}

} // namespace

const Mistake mistake::kStrayWord{&error::kSyntax, checkStrayWord};

} // namespace bsm::games
