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

bool isUnsure(const Statement& statement) {
  return statement.unresolved() || statement.keyword() == Keyword::Include;
}

void checkPlace(const Statement& statement, Report& report) {
  const Statement* parent = statement.parent;
  if (statement.is != Meaning::Is::Control || !statement.isBlock() ||
      statement.holder->sort == Shape::Sort::Guessed)
    return;
  const std::span<const Statement> before(parent->first, &statement);
  if (isElse(&statement)) {
    // The games let other statements stand between the two.
    if (llvm::none_of(before,
                      [](const Statement& other) {
                        return isIf(&other) || (isUnsure(other) && other.node->isBare());
                      }) &&
        !(report.dialect.elseInsideIf && isIf(parent)) && !statement.reading->includer)
      report.add(statement.keyRange(), "this `{}` follows no `if`", statement.key);
  } else if (statement.key.equals_insensitive("limit") && statement.role == Holds::Effects &&
             statement.holder->sort == Shape::Sort::Plain && parent->is != Meaning::Is::Control) {
    report.add(statement.keyRange(), "`limit` does nothing in `{}`; put it in an `if`", parent->key);
  } else if (statement.keyword() == Keyword::Not && report.dialect.misleadingNot && statement.count > 1 &&
             llvm::none_of(statement.children(), [](const Statement& test) {
               return test.node->isBare() || test.keyword() == Keyword::Save ||
                      test.keyword() == Keyword::Exists;
             })) {
    report.addFor(statement.key, statement.keyRange(),
                  "`{}` round several triggers holds only if none does; write `NOR` for that, or `NAND` for "
                  "\"not all\"",
                  statement.key);
  }
  // The last `else_if` may lack it, and is then an `else`.
  const Statement* next = &statement == &parent->children().back() ? nullptr : &statement + 1;
  const bool needsLimit =
      isOneOf(&statement, {Keyword::If, Keyword::TriggerIf}) || (isIf(&statement) && isElse(next));
  if (needsLimit && statement.count > 0 && !statement.find("limit") &&
      llvm::none_of(statement.children(), [](const Statement& child) {
        return child.keyUnresolved || child.node->isBare() || child.is == Meaning::Is::Unknown;
      }))
    report.add(statement.keyRange(), "this `{}` has no `limit`", statement.key);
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
