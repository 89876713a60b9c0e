#include "analysis/mistakes/statements.h"

namespace bsm::games {
namespace {

void checkArgument(const Statement& argument, Report& report) {
  const Signature* signature =
      report.expansion ? nullptr : report.names.signatures.find(argument.parent->callee);
  const auto takes = [](const Signature& rule, llvm::StringRef word) {
    return llvm::any_of(rule.parameters, [&](const Signature::Parameter& parameter) {
      return word.equals_insensitive(parameter.name);
    });
  };
  if (signature && !takes(*signature, argument.key))
    report
        .addFor(argument.key, argument.keyRange(), "`{}` has no parameter `${}$`", argument.parent->key,
                argument.key)
        .fits = [takes, rule = *signature](const Mod&, llvm::StringRef word) { return takes(rule, word); };
}

/// A word alone, where all else is `key = value`.
void checkLoneWord(const Statement& statement, Report& report) {
  constexpr uint32_t kLeastBlocks = 20;
  const Shape& shape = *statement.holder;
  const uint32_t others = report.knowledge.fromGame ? 0 : 1;
  if (statement.node->isScalar() && !usesParameter(statement) && shape.blocks >= kLeastBlocks &&
      (!statement.known || statement.known->holders.count <= others) &&
      (&statement == statement.parent->first || !(&statement - 1)->node->isBare()) &&
      llvm::any_of(statement.parent->children(),
                   [](const Statement& sibling) { return !sibling.node->isBare(); }))
    report.add(statement.valueRange(), "`{}` stands alone among entries such as `key = value`",
               statement.value);
}

/// What is no block, after a block at the top of a file: a stray word, or an entry that a `}` has cut loose.
void checkTop(const Statement& statement, Report& report) {
  const SyntaxNode* block = report.topBefore;
  if (!block || !block->isBlock() || !statement.node->isScalar() || statement.namedRule ||
      statement.reading->includer || !isWithin(report.file->path(), "common"))
    return;
  const SyntaxTree& tree = statement.tree();
  const auto isIndented = [&](const SyntaxNode& node) {
    return node.keyBegin > 0 && llvm::StringRef(" \t").contains(tree.text[node.keyBegin - 1]);
  };
  const Term& term = report.knowledge.term(Name(withoutOverride(statement.value, report.knowledge.profile)));
  if (!statement.node->isBare()) {
    if (!isIndented(*block) && tree.text[statement.node->keyBegin - 1] == '\t')
      report.add({tree.file, block->valueEnd - 1, block->valueEnd},
                 "this `}}` ends `{}`, so `{}` stands outside it", tree.key(*block), statement.key);
  } else if (!term.is(Dialect::Trait::LocalTrigger) && !term.is(Dialect::Trait::LocalEffect)) {
    report.add(statement.valueRange(), "`{}` stands alone between definitions", statement.value);
  }
}

void checkKey(const Statement& statement, Report& report) {
  const Knowledge& knowledge = report.knowledge;
  const Shape* shape = statement.holder;
  if (!statement.parent)
    return checkTop(statement, report);
  if (statement.keyUnresolved || shape->sort == Shape::Sort::Plain || statement.keyword() == Keyword::Include)
    return;
  if (statement.is == Meaning::Is::Argument)
    return statement.node->isBare() ? void() : checkArgument(statement, report);
  if (shape->sort == Shape::Sort::Guessed)
    return;
  if (statement.node->isBare())
    return checkLoneWord(statement, report);
  const Name name(statement.key);
  const bool ownWords = statement.role == Holds::Data || statement.role == Holds::Value ||
                        (statement.role == Holds::Modifiers && !isNumeric(statement.value));
  if (!ownWords || (statement.is != Meaning::Is::Unknown && statement.is != Meaning::Is::Field) ||
      isUsual(statement.known, knowledge) || !isPlainName(statement.key) ||
      !llvm::isAlpha(statement.key[0]) || knowledge.trusts(statement.term->modifier) ||
      report.names.defines(name))
    return;
  const Key* owner = statement.parent->known;
  if (owner && llvm::is_contained(owner->describedWith, name))
    return;
  Finding& finding = report.addFor(statement.key, statement.keyRange(), "`{}` means nothing in `{}`",
                                   statement.key, statement.parent->key);
  finding.fits = [shape](const Mod& mod, llvm::StringRef word) {
    return isUsual(shape->keys.lookup(Name(word)), mod.knowledge) ||
           (shape->holds == Holds::Value && mod.knowledge.term(Name(word)).word);
  };
  // Inner blocks and statements have many keys that the game never uses.
  finding.doubtful = !knowledge.fromGame || !isSettled(*shape) || statement.parent->parent ||
                     shape->sort != Shape::Sort::Definition;
  finding.onlyIfRare = true;
  finding.wellKnown = isWellKnown(shape->blocks, report);
  if (!finding.doubtful)
    finding.diagnostic.notes.push_back(
        {formatted("none of the game's {} such blocks has it", shape->blocks)});
}

const DiagnosticKind kUnknownKeyKind{
    "unknown-key", Severity::Warning, "A key or an argument means nothing where it stands.",
    R"(A call gives an argument that the scripted trigger or effect does not use, or a block has a key that none of the
game's blocks at that place has. A key is reported only if it is a near miss, if it is like no word of the game, or if it
is a definition's own and the game's definitions seldom bring a new one.

Needs: for arguments and near misses, the mod alone; for other keys, the game.)"};

} // namespace

const Mistake mistake::kUnknownKey{&kUnknownKeyKind, checkKey};

} // namespace bsm::games
