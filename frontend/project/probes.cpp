#include "frontend/project/probes.h"

#include "frontend/model/vocabulary.h"
#include "frontend/scenarios/scenario.h"

namespace bsm {
namespace {

/// Its first statement that fits only one of the two roles decides.
bool isFormula(const SyntaxTree& tree, const SyntaxNode& block, const Vocabulary& vocabulary) {
  for (const SyntaxNode* node = &block; node->size > 1;) {
    ++node;
    // What a `let` holds says nothing of the block that it stands in.
    while (vocabulary.keyword(tree.key(*node)) == Keyword::Let && node + node->size < &block + block.size)
      node += node->size;
    if (const Word* word = vocabulary.findReserved(tree.key(*node)); word && word->roles != 0)
      return !word->startsStatement(Role::Condition);
    if (const auto split = vocabulary.splitPrefix(tree.key(*node)); split && isIterator(split->prefix))
      return split->prefix != Prefix::Any;
  }
  return false;
}

Declaration expressionOf(const SyntaxTree& tree, llvm::StringRef table) {
  const SyntaxNode* node = &tree.root();
  const bool isValue = node->size > 1 && node[1].isBare() && node[1].size + 1 == node->size;
  node += isValue ? 1 : 0;
  const bool formula = isValue || isFormula(tree, *node, Vocabulary(Vocabulary::Dialect::Own));
  return {.content = formula ? Content::Formula : Content::Condition,
          .name = "the expression",
          .nameRange = tree.valueRange(*node),
          .file = tree.file,
          .node = node,
          .scope = table,
          .local = true,
          .probe = true};
}

} // namespace

FileDeclarations findProbes(const ProjectFile& file, const ParsedFile& parsed) {
  FileDeclarations found;
  if (!file.expressionTable.empty()) {
    found.declarations.push_back(expressionOf(parsed.tree, file.expressionTable));
    return found;
  }
  EntryReader in = parsed.reader(found.diagnostics);
  for (const Scenario& scenario : readScenarios(in))
    for (const Scenario::Step& step : scenario.steps)
      if (const auto* run = std::get_if<Scenario::Run>(&step.what))
        found.declarations.push_back(
            {.content = contentOf(run->role),
             .name = found.madeNames.emplace_front(formatted("test step {}", found.declarations.size() + 1)),
             .nameRange = step.range,
             .file = file.id,
             .node = run->entry,
             .local = true,
             .probe = true});
  return found;
}

} // namespace bsm
