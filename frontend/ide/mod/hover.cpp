// What is shown beside a mod's text: hovers, and the scope of each block that changes it.

#include "frontend/games/learn/learn.h"
#include "frontend/games/resolve/uses.h"
#include "frontend/ide/mod/mod_language.h"

namespace bsm::ide {
namespace {

void addEngineWord(const games::Key& known, const Symbol& symbol, const games::Knowledge& knowledge,
                   std::vector<Paragraph>& about) {
  if (!known.description.empty())
    about.emplace_back().text(known.description);
  if (symbol.kind == Symbol::Kind::Keyword && !known.scopes.all())
    about.emplace_back().text("Works in " + knowledge.scopeKinds.describe(known.scopes));
  if (symbol.kind == Symbol::Kind::Keyword && !known.targets.all() && known.targets.any())
    about.emplace_back().text(
        (symbol.owner == "link" || symbol.owner == "iterator" ? "Leads to " : "Takes ") +
        knowledge.scopeKinds.describe(known.targets));
  if (known.values.are == games::Values::Are::Names)
    about.emplace_back().text("Takes a name in ").code(knowledge.kinds[known.values.kinds.front()].folder);
}

void addSignature(const games::Signature& signature, const games::Knowledge& knowledge,
                  std::vector<Paragraph>& about) {
  if (!signature.scopes.all())
    about.emplace_back()
        .text("Works in " + knowledge.scopeKinds.describe(signature.scopes) + ", because of ")
        .code(signature.because);
  if (!signature.parameters.empty())
    about.emplace_back();
  for (const auto& [name, required] : signature.parameters)
    about.back()
        .text(about.back().spans.empty() ? "Parameters: " : ", ")
        .code(name)
        .text(required ? "" : " (optional)");
}

/// A text's words or a constant's value, by the place of its key.
llvm::StringRef valueOfKey(SourceRange key, const ModNames& names) {
  const SyntaxTree& tree = names.treeOf(key.file);
  const SyntaxNode& node = nodeAt(tree, key.begin);
  return node.isScalar() ? tree.value(node) : "";
}

std::optional<Paragraph> scopeAndReason(const games::Scope& scope, const games::Knowledge& knowledge) {
  using enum games::Scope::Reason;
  Paragraph line;
  if (scope.kinds.all())
    return scope.reason == Caller ? std::optional(line.text("Scope: that of whatever runs ").code(scope.word))
                                  : std::nullopt;
  line.text("Scope: " + knowledge.scopeKinds.describe(scope.kinds));
  switch (scope.reason) {
  case Unknown: return line;
  case Caller: return line.text(", from the caller of ").code(scope.word);
  case Declared: return line.text(", because of ").code(scope.word);
  case Learnt: return line.text(", by what stands in the game's other ").code(scope.word).text(" blocks");
  case Step: return line.text(", where ").code(scope.word).text(" leads");
  case Saved: return line.text(", which was saved as ").code(scope.word);
  }
  return line;
}

/// The last statement that starts at or before `offset`.
const games::Statement& statementAt(const games::Statement& top, FileId file, uint32_t offset) {
  const games::Statement* found = &top;
  games::forEachStatement(top, [&](const games::Statement& statement) {
    if (statement.tree().file == file && statement.node->keyBegin <= offset)
      found = &statement;
  });
  return *found;
}

const games::Step* stepAt(const games::Statement& statement, SourceRange word) {
  for (const games::Step& step : llvm::concat<const games::Step>(statement.keyPath, statement.valuePath))
    if (const SourceRange range = games::rangeOfPart(statement, step.text, statement.wholeRange());
        range != statement.wholeRange() && range.contains(word))
      return &step;
  return nullptr;
}

} // namespace

std::optional<Hover> ModLanguage::hover(FileId file, uint32_t offset) {
  const std::optional<SourceRange> word = wordAt(tree(file), offset);
  if (!word)
    return std::nullopt;
  const std::optional<Occurrence> found = occurrenceAt(file, offset);
  Hover hover{found ? found->range : *word};
  if (found) {
    const Symbol& symbol = found->symbol;
    const std::vector<SourceRange> declared =
        symbol.kind == Symbol::Kind::Variable ? std::vector<SourceRange>() : declarationsOf(symbol);
    Paragraph& heading = hover.about.emplace_back();
    if (symbol.kind == Symbol::Kind::Key)
      heading.code(symbol.name).text(" of ").code(symbol.owner);
    else
      heading.text(nounOf(symbol) + " ").code(symbol.name);
    if (symbol.kind == Symbol::Kind::Constant && !declared.empty())
      heading.text(" = ").code(valueOfKey(found->declares ? found->range : declared.front(), names_));
    std::vector<std::string> texts = names_.impliedTexts(symbol);
    if (symbol.kind == Symbol::Kind::Text || (symbol.kind == Symbol::Kind::Key && texts.empty()))
      texts = {symbol.name};
    for (const std::string& key : texts)
      if (const std::vector<SourceRange> places = names_.placesOfText(key); !places.empty())
        hover.about.emplace_back().text("“").text(valueOfKey(places.front(), names_)).text("”");
    if (!declared.empty() && symbol.kind != Symbol::Kind::Text && symbol.kind != Symbol::Kind::Include) {
      if (const std::string comment =
              commentOn(workspace_.sources()[declared.front().file], declared.front());
          !comment.empty())
        hover.about.emplace_back().text(comment);
      hover.rule = declared.front();
    }
    if (const DefinitionId id = names_.definitionOf(symbol))
      if (const games::Signature* signature = names_.index.signatures.find(id))
        addSignature(*signature, names_.knowledge, hover.about);
  }
  withDefinitionAt(file, offset, [&](const games::Statement& top) {
    const games::Statement& statement = statementAt(top, file, offset);
    const games::Step* step = stepAt(statement, hover.range);
    const games::Key* known = step ? step->known : statement.known;
    if (found && known &&
        (found->symbol.kind == Symbol::Kind::Keyword || found->symbol.kind == Symbol::Kind::Field))
      addEngineWord(*known, found->symbol, names_.knowledge, hover.about);
    else if (found && step && !step->to->kinds.all() && !step->scriptValue)
      hover.about.emplace_back().text("It is " + names_.knowledge.scopeKinds.describe(step->to->kinds));
    if (std::optional<Paragraph> line =
            statement.parent ? scopeAndReason(*statement.scope, names_.knowledge) : std::nullopt)
      hover.scopes.push_back(std::move(*line));
  });
  return hover;
}

std::vector<Hint> ModLanguage::scopeHints(SourceRange range) {
  constexpr size_t kMostKinds = 3;
  std::vector<Hint> hints;
  if (!games::isResolved(names_.fileOf(range.file)))
    return hints;
  const auto addHint = [&](const games::Statement& block) {
    const games::Scopes kinds = block.inner->kinds;
    const uint32_t offset = block.node->valueBegin + 1;
    if (!block.isBlock() || block.tree().file != range.file || block.inner == block.scope ||
        !games::isScript(block.shape->holds) || kinds.none() || kinds.count() > kMostKinds ||
        !range.contains({range.file, offset, offset}))
      return;
    std::vector<llvm::StringRef> names;
    for (const auto [bit, name] : llvm::enumerate(names_.knowledge.scopeKinds.names()))
      if (kinds[bit])
        names.push_back(bit == kWorld.index ? "no scope" : llvm::StringRef(name));
    hints.push_back({offset, llvm::join(names, " or ")});
  };
  names_.mod.resolver().resolveFile(
      names_.fileOf(range.file), names_.mod.store[range.file],
      [&](const games::Statement& top) { games::forEachStatement(top, addHint); },
      [&](const games::Entry& entry) {
        return entry.node->keyBegin <= range.end && range.begin <= entry.node->valueEnd;
      });
  return hints;
}

} // namespace bsm::ide
