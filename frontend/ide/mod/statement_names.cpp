#include "frontend/ide/mod/statement_names.h"

#include "frontend/games/resolve/uses.h"

namespace bsm::ide {
namespace {

using games::Holds;
using games::Statement;
using games::Step;
using Is = games::Meaning::Is;

/// The resolver takes any word that is spelt like a script value or a link for one.
bool isSurelyComputed(const Statement& statement) {
  if (statement.valuePath.size() != 1 || statement.valuePath.front().text.contains(':'))
    return true;
  if (statement.valuePath.front().is != Step::Is::ScriptValue)
    return games::hasOperand(statement);
  const games::Key* known = statement.known;
  return statement.namedRule || statement.is == Is::Path || statement.node->op > Operator::Equal ||
         (statement.is == Is::Control && statement.role == Holds::Value) ||
         (known && (known->compares || known->values.numbers > known->values.words));
}

} // namespace

/// The first to name a word is the one that counts.
const std::vector<NamedWord>& StatementNames::of(const Statement& statement) {
  found_.clear();
  file_ = statement.tree().file;
  if (statement.is == Is::Argument || statement.node->keyKind == SyntaxKind::Error)
    return found_;
  const Statement* parent = statement.parent;
  // A rule's own name may look like a statement's.
  const auto isRule = [](const Statement& entry) {
    return entry.callee || !entry.parent || (!entry.keyPath.empty() && entry.keyPath.back().scriptValue);
  };
  setNames_.read({isRule(statement) ? "" : statement.key, statement.value,
                  !parent || isRule(*parent) ? "" : parent->key, parent && parent->first == &statement},
                 [&](const SetName& name) {
                   add(name.word, Symbol{Symbol::Kind::Variable, name.word.str(), name.sort.str()},
                       name.sets);
                 });
  addDefinition(statement);
  addKey(statement);
  addFired(statement);
  games::forEachNameUse(statement, [&](const games::NameUse& use) { addLearnt(use.word, use.values); });
  addSteps(statement.keyPath);
  if (isSurelyComputed(statement))
    addSteps(statement.valuePath);
  else if (statement.known)
    addLearnt(statement.value, &statement.known->values);
  return found_;
}

void StatementNames::add(llvm::StringRef word, std::optional<Symbol> symbol, bool declares) {
  const auto isSame = [&](const NamedWord& other) { return other.word.data() == word.data(); };
  if (symbol && !word.empty() && !word.contains('$') && llvm::none_of(found_, isSame))
    found_.push_back({word, std::move(*symbol), declares});
}

void StatementNames::addDefinition(const Statement& statement) {
  const ProjectFile& file = names_.fileOf(file_);
  const llvm::StringRef key = games::withoutOverride(statement.key, names_.knowledge.profile);
  const auto declare = [&](llvm::StringRef word, Content content) {
    add(word, names_.rule(word, content, file_), /*declares=*/true);
  };
  const Statement* parent = statement.parent;
  if (statement.namedRule)
    return declare(key, *statement.namedRule);
  if (file.content <= Content::Action) {
    const bool grouped = file.content == Content::Action && !names_.knowledge.profile.actionGroup.empty();
    const bool isSecond = parent && !parent->parent;
    if (statement.isBlock() && (grouped ? isSecond : !parent))
      declare(key, file.content);
    else if (isSecond && file.content == Content::Event && statement.key.equals_insensitive("id"))
      declare(statement.value, file.content);
    return;
  }
  const std::optional<games::NameDefinition> defined =
      games::definitionIn(statement, names_.knowledge.profile);
  if (!defined && (parent || statement.is == Is::Field || file.content == Content::Include))
    return;
  const llvm::StringRef word = defined ? defined->word : key;
  const games::Mention mention{.is = games::Mention::Is::Definition,
                               .range = {file_},
                               .kind = defined ? defined->kind : games::KindId()};
  if (std::string folder = names_.folderOf(mention); !folder.empty())
    add(word, Symbol{Symbol::Kind::Key, word.str(), std::move(folder)}, /*declares=*/true);
}

void StatementNames::addKey(const Statement& statement) {
  const auto builtIn = [&](std::string_view noun) {
    add(statement.key, Symbol{Symbol::Kind::Keyword, statement.key.str(), std::string(noun)});
  };
  if (statement.callee)
    add(statement.key, names_.rule(statement.key, names_.mod.definitions[statement.callee].content, file_));
  else if (statement.is == Is::Control)
    builtIn("keyword");
  else if (statement.is == Is::Iterator)
    builtIn("iterator");
  // What only the mod itself has taught may be a name that it gives.
  else if (!names_.knowledge.trusts(statement.known))
    return;
  else if (statement.is == Is::Builtin || statement.is == Is::Modifier)
    builtIn(statement.is == Is::Modifier        ? "modifier"
            : statement.role == Holds::Triggers ? "trigger"
                                                : "effect");
  else if (statement.is == Is::Field && statement.key.equals_insensitive(statement.known->name))
    add(statement.key, Symbol{Symbol::Kind::Field, statement.key.str(), statement.holder->label});
}

void StatementNames::addFired(const Statement& statement) {
  const bool fires = statement.keyword() == Keyword::Fire ||
                     (statement.parent && statement.parent->keyword() == Keyword::Fire) ||
                     (names_.fileOf(file_).content == Content::Action && !games::isScript(statement.role));
  if (fires && !statement.value.empty())
    for (const Content content : {Content::Event, Content::Action})
      add(statement.value, names_.rule(statement.value, content, file_));
}

void StatementNames::addLearnt(llvm::StringRef word, const games::Values* values) {
  if (values && values->are == games::Values::Are::Names)
    add(word, names_.keyOfKind(word, values->kinds, file_));
  else if (values && values->are == games::Values::Are::Texts && names_.hasText(word))
    add(word, Symbol{Symbol::Kind::Text, word.str()});
}

void StatementNames::addSteps(std::span<const Step> path) {
  for (const Step& step : path) {
    const llvm::StringRef word = step.text.split(':').first;
    if (step.scriptValue) {
      const llvm::StringRef name = step.data.empty() ? step.text : step.data.split('|').first;
      add(name, names_.rule(name, Content::Formula, file_));
    } else if (step.is <= Step::Is::Elsewhere) {
      add(word, Symbol{Symbol::Kind::Keyword, word.str(), "keyword"});
    } else if (names_.knowledge.trusts(step.known)) {
      add(word, Symbol{Symbol::Kind::Keyword, word.str(), step.is == Step::Is::Trigger ? "trigger" : "link"});
    }
  }
}

} // namespace bsm::ide
