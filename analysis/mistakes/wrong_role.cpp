#include "analysis/mistakes/statements.h"

namespace bsm::games {
namespace {

void checkRole(const Statement& statement, Report& report) {
  const bool strayIterator = statement.is == Meaning::Is::Iterator &&
                             statement.shape->holds != statement.role && statement.role != Holds::Value &&
                             statement.holder->sort != Shape::Sort::Guessed && statement.known &&
                             statement.known->documented;
  if (!strayIterator && !isStrangeStatement(statement, report.knowledge))
    return;
  const std::optional<Holds> belongs =
      strayIterator ? statement.shape->holds : otherRoleOf(statement, report);
  // Among other keys, it may be one of those.
  const bool sure = statement.holder->sort == Shape::Sort::Plain;
  if (!belongs || !hasCertainRole(statement, report.knowledge) ||
      (!sure && !strayIterator && !(report.knowledge.fromGame && isSettled(*statement.holder))))
    return;
  Finding& finding = report.addFor(
      statement.key, statement.keyRange(), "`{}` is {}", statement.key,
      belongs == Holds::Triggers ? "a trigger, but effects belong here; test it in `if = { limit = { ... } }`"
                                 : "an effect, but triggers belong here");
  finding.byLogs = true;
  if (sure || strayIterator)
    finding.diagnostic.severity = Severity::Error;
}

} // namespace

const Mistake mistake::kWrongRole{&error::kWrongRole, checkRole};

} // namespace bsm::games
