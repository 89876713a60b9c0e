#include "frontend/project/own_indexer.h"

#include "frontend/project/ignored_files.h"
#include "frontend/project/probes.h"

namespace bsm {
namespace {

void addListenedActions(Declaration& declaration, const SyntaxTree& tree) {
  for (const SyntaxNode& on : declaration.node->children()) {
    if (!llvm::StringRef(tree.key(on)).equals_insensitive("on"))
      continue;
    if (on.isScalar())
      declaration.related.push_back(tree.value(on));
    for (const SyntaxNode& action : on.children())
      declaration.related.push_back(tree.value(action));
  }
}

Declaration declarationOf(Content content, const SyntaxNode& node, const SyntaxTree& tree) {
  Declaration declaration{content, tree.key(node), tree.keyRange(node), tree.file, &node};
  if (isNamedRule(content)) {
    const llvm::StringRef text = llvm::StringRef(tree.text).slice(node.valueBegin, node.valueEnd);
    declaration.hasParameters = text.contains('$') || text.contains("[[");
  }
  if (!node.isBlock())
    return declaration;
  if (const SyntaxNode* scope = findEntry(tree, node, "scope"); scope && scope->isScalar())
    declaration.scope = tree.value(*scope);
  if (content == Content::Event || content == Content::Action)
    addListenedActions(declaration, tree);
  return declaration;
}

} // namespace

FileDeclarations OwnIndexer::index(const ProjectFile& file) const {
  const ParsedFile& parsed = store_[file.id];
  FileDeclarations found;
  if (file.content == Content::Test) {
    found = findProbes(file, parsed);
  } else if (file.content == Content::Text) {
    if (!hasForeignHeader(file, parsed.tree))
      for (const SyntaxNode& text : parsed.tree.root().children())
        found.declarations.push_back(declarationOf(file.content, text, parsed.tree));
  } else if (file.content <= Content::Modifier) {
    const Items items = parsed.reader(found.diagnostics).fileEntries();
    found.declarations.reserve(items.size());
    for (const Item& item : items)
      found.declarations.push_back(declarationOf(file.content, *item.node, parsed.tree));
  }
  for (Declaration& declaration : found.declarations)
    declaration.origin = &file;
  return found;
}

void OwnIndexer::settle(Definition& definition) {
  // A text has one for each language.
  decltype(definition.parts) left;
  for (const Declaration* later : definition.parts) {
    const auto rival = llvm::find_if(
        left, [&](const Declaration* other) { return other->origin->language == later->origin->language; });
    if (rival == left.end()) {
      left.push_back(later);
      continue;
    }
    const Declaration*& standing = *rival;
    const uint32_t before = standing->origin->package;
    const uint32_t package = later->origin->package;
    if (before == package) {
      duplicates.push_back({&error::kDuplicate,
                            later->nameRange,
                            formatted("the {} `{}` is already defined", nameOf(later->content), later->name),
                            {{"it is first defined here", standing->nameRange}}});
      continue;
    }
    if (project_.areRivals(before, package))
      conflicts.push_back({nameOf(later->content), later->name.str(), project_.packages[before].name,
                           project_.packages[package].name, standing->nameRange, later->nameRange});
    standing = later;
  }
  definition.parts = std::move(left);
}

} // namespace bsm
