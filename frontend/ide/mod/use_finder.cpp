#include "frontend/ide/mod/use_finder.h"

#include "frontend/games/learn/learn.h"
#include "frontend/games/resolve/calls.h"
#include "frontend/games/resolve/uses.h"
#include "frontend/ide/cursor.h"

#include <set>

namespace bsm::ide {
namespace {

/// Of the key and the value, those that parameters stand in.
llvm::SmallVector<llvm::StringRef, 2> madeWords(const games::Statement& statement) {
  llvm::SmallVector<llvm::StringRef, 2> words;
  const SyntaxTree& tree = statement.tree();
  if (llvm::StringRef(tree.key(*statement.node)).contains('$'))
    words.push_back(statement.key);
  if (statement.node->isScalar() && llvm::StringRef(tree.value(*statement.node)).contains('$'))
    words.push_back(statement.value);
  return words;
}

std::vector<Argument> argumentsOfCall(const games::Statement& call) {
  return games::Expander::argumentsOf(games::Entries(call.children().begin(), call.children().end()));
}

/// A text with a key's name goes wherever the key does.
void dropTextOfKey(std::vector<Symbol>& symbols) {
  if (llvm::any_of(symbols, [](const Symbol& symbol) { return symbol.kind == Symbol::Kind::Key; }))
    std::erase_if(symbols, [](const Symbol& symbol) { return symbol.kind == Symbol::Kind::Text; });
}

} // namespace

void UseFinder::forEachStatementIn(FileId file, Wanted wanted,
                                   llvm::function_ref<void(const games::Statement&)> visit) const {
  const ProjectFile& listed = names_.fileOf(file);
  if (!games::isResolved(listed) && listed.content != Content::Include)
    return;
  names_.mod.resolver().resolveFile(
      listed, names_.mod.store[file],
      [&](const games::Statement& top) { games::forEachStatement(top, visit); },
      [&](const games::Entry& entry) { return wanted(names_.text(entry.wholeRange()), entry.wholeRange()); });
}

/// With no `word`, it takes them all.
void UseFinder::addSure(FileId file, Wanted wanted, llvm::StringRef word, std::vector<Use>& uses) {
  const SyntaxTree& tree = names_.treeOf(file);
  const auto isSought = [&](llvm::StringRef name) { return word.empty() || name == word; };
  if (names_.fileOf(file).content == Content::Text) {
    for (const SyntaxNode& text : tree.root().children())
      if (isSought(tree.key(text)))
        uses.push_back(
            {{tree.keyRange(text), {Symbol::Kind::Text, std::string(tree.key(text))}, /*declares=*/true}});
    return;
  }
  std::vector<Occurrence> constants;
  addConstants(tree, {}, constants);
  llvm::StringMap<Symbol> symbols;
  for (const Occurrence& found : constants) {
    if (!isSought(found.symbol.name))
      continue;
    const auto [symbol, isNew] = symbols.try_emplace(found.symbol.name);
    if (isNew)
      symbol->second = names_.constant(found.symbol.name, file);
    uses.push_back({{found.range, symbol->second, found.declares}});
  }
  forEachStatementIn(file, wanted, [&](const games::Statement& statement) {
    if (statement.tree().file != file ||
        !(word.empty() || statement.key.contains(word) || statement.value.contains(word)))
      return;
    if (statement.is == games::Meaning::Is::Argument && !word.empty())
      return addArgument(statement, word, uses);
    for (const NamedWord& named : statements_.of(statement))
      if (const SourceRange range = games::rangeOfPart(statement, named.word, statement.wholeRange());
          isSought(named.word) && names_.text(range) == named.word)
        uses.push_back({{range, named.symbol, named.declares}});
  });
}

std::vector<Use> UseFinder::sureUses(FileId file) {
  std::vector<Use> uses;
  addSure(file, [](llvm::StringRef, SourceRange) { return true; }, {}, uses);
  std::ranges::stable_sort(uses, {}, &Use::range);
  return uses;
}

std::vector<Use> UseFinder::usesOfWord(FileId file, llvm::StringRef word, const Symbol* known,
                                       std::optional<uint32_t> near) {
  std::vector<Use> uses;
  const SyntaxTree& tree = names_.treeOf(file);
  if (word.empty() || !llvm::StringRef(tree.text).contains(word))
    return uses;
  const auto isNear = [&](SourceRange range) { return !near || range.contains({file, *near, *near}); };
  addSure(
      file, [&](llvm::StringRef text, SourceRange range) { return isNear(range) && text.contains(word); },
      word, uses);
  std::set<uint32_t> explained;
  for (const Use& use : uses)
    explained.insert(use.range.begin);
  std::optional<std::vector<Symbol>> named;
  forEachSpelling(names_.fileOf(file), tree, word, [&](const Spelling& spelling) {
    if (explained.contains(spelling.range.begin) || !isNear(spelling.range) || isPartOfLonger(spelling))
      return;
    if (!named) {
      named = names_.allNamed(word, file);
      if (known && known->kind == Symbol::Kind::Variable && !llvm::is_contained(*named, *known))
        named->push_back(*known);
    }
    if (std::optional<Use> use = guess(spelling, *named))
      uses.push_back(std::move(*use));
  });
  std::ranges::stable_sort(uses, {}, &Use::range);
  return uses;
}

/// The other arguments that have the word are left unknown, so that all that is found comes of this one.
void UseFinder::addArgument(const games::Statement& argument, llvm::StringRef word, std::vector<Use>& uses) {
  const size_t at = argument.value.find(word);
  const SourceRange range =
      games::rangeOfPart(argument, argument.value.substr(at, word.size()), argument.valueRange());
  if (names_.text(range) != word || !hasWholeWord(argument.value, word))
    return;
  const std::optional<Spelling> spelling = spellingAt(names_.fileOf(range.file), argument.tree(), range);
  if (!spelling || isPartOfLonger(*spelling))
    return;
  Call call{argument.parent->callee, argumentsOfCall(*argument.parent)};
  for (Argument& other : call.arguments)
    if (other.name != argument.key && llvm::StringRef(other.value).contains(word))
      other = {other.name, "", /*unresolved=*/true};
  std::vector<Symbol> symbols;
  bool declares = false;
  bool makesOthers = false;
  bool unexplained = false;
  const auto holdsWord = [&](llvm::StringRef value) { return value.contains(word); };
  const bool complete = expand(std::move(call), holdsWord, [&](const games::Statement& statement) {
    for (const llvm::StringRef made : madeWords(statement)) {
      if (!made.contains(word) || statement.is == games::Meaning::Is::Argument)
        continue;
      bool explained = false;
      for (const NamedWord& named : statements_.of(statement)) {
        if (named.word.begin() < made.begin() || named.word.end() > made.end() || !named.word.contains(word))
          continue;
        explained = true;
        makesOthers |= named.word != word;
        declares |= named.word == word && named.declares;
        if (named.word == word && !llvm::is_contained(symbols, named.symbol))
          symbols.push_back(named.symbol);
      }
      makesOthers |= !hasWholeWord(made, word);
      unexplained |= !explained;
    }
  });
  if (symbols.empty() || unexplained) {
    const std::optional<Use> guessed = guess(*spelling, names_.allNamed(word, range.file));
    if (symbols.empty() && !makesOthers && complete)
      return;
    makesOthers |= !guessed || guessed->basis == Use::Basis::Doubt;
    if (guessed && !llvm::is_contained(symbols, guessed->symbol))
      symbols.push_back(guessed->symbol);
  }
  dropTextOfKey(symbols);
  const bool isShared = symbols.size() > 1 || makesOthers || !complete;
  for (Symbol& symbol : symbols)
    uses.push_back({{range, std::move(symbol), declares}, isShared ? Use::Basis::Shared : Use::Basis::Sure});
}

/// Visits the statements of a call, and of the calls in it that have an argument that matters. False if there
/// are too many.
bool UseFinder::expand(Call first, llvm::function_ref<bool(llvm::StringRef)> matters,
                       llvm::function_ref<void(const games::Statement&)> visit) const {
  constexpr size_t kMostCalls = 200;
  games::Resolver resolver = names_.mod.resolver();
  std::vector<Call> calls{std::move(first)};
  for (size_t next = 0; next < calls.size(); ++next) {
    if (calls.size() > kMostCalls)
      return false;
    const Call call = calls[next];
    const Definition& callee = names_.mod.definitions[call.callee];
    for (const Declaration* part : callee.parts)
      games::forEachStatement(
          resolver.resolveCall(callee.content, names_.mod.store[part->file], *part->node, call.arguments),
          [&](const games::Statement& statement) {
            visit(statement);
            if (!statement.callee ||
                llvm::none_of(statement.children(), [&](const games::Statement& argument) {
                  return games::usesParameter(argument) && matters(argument.value);
                }))
              return;
            Call inner{statement.callee, argumentsOfCall(statement)};
            if (llvm::none_of(calls, [&](const Call& seen) {
                  return seen.callee == inner.callee && seen.arguments == inner.arguments;
                }))
              calls.push_back(std::move(inner));
          });
  }
  return true;
}

std::optional<SourceRange> UseFinder::placeThatBuilds(FileId file, llvm::StringRef word) {
  std::optional<SourceRange> place;
  const auto isPiece = [&](llvm::StringRef value) {
    return !value.empty() && (word.contains(value) || value.contains(word));
  };
  const auto builds = [&](const games::Statement& statement) {
    return llvm::any_of(madeWords(statement),
                        [&](llvm::StringRef made) { return hasWholeWord(made, word); }) &&
           !hasWholeWord(
               names_.text({statement.tree().file, statement.node->keyBegin,
                            statement.isBlock() ? statement.node->keyEnd : statement.node->valueEnd}),
               word) &&
           llvm::none_of(statement.reading->arguments,
                         [&](const Argument& given) { return hasWholeWord(given.value, word); });
  };
  forEachStatementIn(
      file, [&](llvm::StringRef, SourceRange) { return !place; },
      [&](const games::Statement& statement) {
        if (builds(statement))
          place = statement.keyRange();
        if (statement.callee && llvm::any_of(statement.children(), [&](const games::Statement& given) {
              return isPiece(given.value);
            }))
          expand({statement.callee, argumentsOfCall(statement)}, isPiece, [&](const games::Statement& inner) {
            if (builds(inner))
              place = statement.keyRange();
          });
      });
  return place;
}

bool UseFinder::isPartOfLonger(const Spelling& spelling) const {
  const llvm::StringRef word = names_.text(spelling.range);
  if (spelling.identifier.size() > word.size())
    return true;
  if (spelling.dotted.size() <= word.size() || spelling.stands == Spelling::Stands::AsConstant)
    return false;
  const bool isTextKey = names_.fileOf(spelling.range.file).content == Content::Text &&
                         spelling.stands == Spelling::Stands::InKey;
  return isTextKey || word.contains('.') || spelling.dotted.contains('-') ||
         names_.hasText(spelling.dotted) || !names_.definedAs(spelling.dotted, spelling.range.file).empty();
}

bool UseFinder::fits(const Symbol& symbol, const Spelling& spelling) const {
  using enum Symbol::Kind;
  if ((symbol.kind == Constant) != (spelling.stands == Spelling::Stands::AsConstant))
    return false;
  switch (spelling.stands) {
  case Spelling::Stands::InKey:
    return symbol.kind != Text && (symbol.kind != Variable || names_.knowledge.profile.dialect.bareVariables);
  case Spelling::Stands::InInterface: return symbol.kind == Text || symbol.kind == Key;
  case Spelling::Stands::AsText: return symbol.kind == Text;
  case Spelling::Stands::InValue:
  case Spelling::Stands::InCode:
  case Spelling::Stands::AsConstant: break;
  }
  return true;
}

std::optional<Use> UseFinder::guess(const Spelling& spelling, std::vector<Symbol> named) const {
  using enum Symbol::Kind;
  const llvm::StringRef word = names_.text(spelling.range);
  if (spelling.stands == Spelling::Stands::AsConstant)
    return Use{{spelling.range, names_.constant(word, spelling.range.file)}};
  std::erase_if(named, [&](const Symbol& symbol) { return !fits(symbol, spelling); });
  const Dialect& dialect = names_.knowledge.profile.dialect;
  if (const llvm::StringRef prefix = spelling.prefix.drop_back(spelling.prefix.empty() ? 0 : 1);
      !prefix.empty() && names_.fileOf(spelling.range.file).content != Content::Text) {
    if (const llvm::StringRef sort = SetNameReader(names_.knowledge).sortOf(spelling.prefix); !sort.empty())
      return Use{{spelling.range, {Variable, word.str(), sort.str()}}};
    // `trait:x` is of common/traits.
    const bool takesValue = names_.knowledge.term(games::Name(prefix)).is(Dialect::Trait::ValuePrefix);
    std::erase_if(named, [&](const Symbol& symbol) {
      return takesValue
                 ? symbol.kind != Formula
                 : symbol.kind != Key || !llvm::StringRef(symbol.owner).split('/').second.contains(prefix);
    });
  }
  dropTextOfKey(named);
  // In script, a set name has its prefix or stands in a statement of its own.
  const auto isVariable = [](const Symbol& symbol) { return symbol.kind == Variable; };
  if (spelling.stands == Spelling::Stands::InValue && !dialect.bareVariables &&
      !llvm::all_of(named, isVariable))
    std::erase_if(named, isVariable);
  if (named.empty())
    return std::nullopt;
  return Use{{spelling.range, named.front()}, named.size() == 1 ? Use::Basis::Spelling : Use::Basis::Doubt};
}

} // namespace bsm::ide
