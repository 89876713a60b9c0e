#include "analysis/mistakes/statements.h"

namespace bsm::games {
namespace {

bool isOneOf(const Statement* statement, std::initializer_list<Keyword> keywords) {
  return statement && statement->keyword() && llvm::is_contained(keywords, *statement->keyword());
}

bool isIf(const Statement* statement) {
  return isOneOf(statement, {Keyword::If, Keyword::ElseIf, Keyword::TriggerIf, Keyword::TriggerElseIf});
}

bool isElse(const Statement* statement) {
  return isOneOf(statement, {Keyword::Else, Keyword::ElseIf, Keyword::TriggerElse, Keyword::TriggerElseIf});
}

/// The games let other statements stand between an `if` and its `else`.
void checkElse(const Statement& statement, Report& report) {
  const Statement* parent = statement.parent;
  if ((report.dialect.elseInsideIf && isIf(parent)) || statement.reading->includer)
    return;
  for (const Statement* before = &statement; before != parent->first;)
    if (--before; isIf(before) || isElse(before) || before->keyword() == Keyword::Include ||
                  (before->unresolved() && before->node->isBare()))
      return;
  report.add(statement.keyRange(), "this `{}` follows no `if`", statement.key);
}

void checkIf(const Statement& statement, Report& report) {
  // The last `else_if` may lack a limit, and is then an `else`.
  const Statement* next = &statement == &statement.parent->children().back() ? nullptr : &statement + 1;
  const auto mayBeLimit = [](const Statement& child) {
    return child.keyword() == Keyword::Conditions || child.node->isBare() ||
           child.is == Meaning::Is::Unknown || child.keyword() == Keyword::Include;
  };
  if ((!isElse(&statement) || isElse(next)) && statement.count > 0 &&
      llvm::none_of(statement.children(), mayBeLimit))
    report.add(statement.keyRange(), "this `{}` has no `limit`", statement.key);
}

/// `NOT = { exists = x  x = { ... } }` and a saved scope before a test are one test.
void checkNot(const Statement& statement, Report& report) {
  const auto prepares = [](const Statement& test) {
    return test.node->isBare() || test.keyword() == Keyword::Save || test.keyword() == Keyword::Exists;
  };
  if (report.dialect.misleadingNot && statement.count > 1 && llvm::none_of(statement.children(), prepares))
    report.addFor(statement.key, statement.keyRange(),
                  "`{}` round several triggers holds only if none does; write `NOR` for that, or `NAND` for "
                  "\"not all\"",
                  statement.key);
}

void checkPlace(const Statement& statement, Report& report) {
  if (statement.is != Meaning::Is::Control || !statement.isBlock() ||
      statement.holder->sort == Shape::Sort::Guessed)
    return;
  if (isElse(&statement))
    checkElse(statement, report);
  if (isIf(&statement))
    checkIf(statement, report);
  if (statement.keyword() == Keyword::Not)
    checkNot(statement, report);
  if (statement.key.equals_insensitive("limit") && statement.role == Holds::Effects &&
      statement.holder->sort == Shape::Sort::Plain && statement.parent->is != Meaning::Is::Control)
    report.add(statement.keyRange(), "`limit` does nothing in `{}`; put it in an `if`",
               statement.parent->key);
}

const DiagnosticKind kMisplacedKind{
    "misplaced", Severity::Warning, "A control word stands where it does nothing, or not what it seems to.",
    R"(An `else` follows no `if`, an `if` has no `limit`, or a `limit` stands in a change of scope, where the effects
beside it run anyway. In Crusader Kings III, Victoria 3 and Europa Universalis V, `NOT` round several triggers is
reported too: it reads as "not all", and holds only if none does.

Needs: the mod alone.)"};

} // namespace

const Mistake mistake::kMisplaced{&kMisplacedKind, checkPlace};

} // namespace bsm::games
