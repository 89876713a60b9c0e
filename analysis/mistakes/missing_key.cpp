#include "analysis/mistakes/statements.h"

namespace bsm::games {
namespace {

/// A namespace may be declared by any file that loads earlier, so only one that no file declares is sure.
void checkNamespaces(Report& report) {
  const std::string& key = report.dialect.eventNamespace;
  const Mod& mod = report.mod;
  NameSet declared;
  for (const ProjectFile& file : mod.project.files)
    if (const SyntaxTree& tree = mod.store[file.id].tree; file.content == Content::Event && !file.hidden)
      for (const SyntaxNode& node : tree.root().children())
        if (node.isScalar() && llvm::StringRef(key).equals_insensitive(tree.key(node)))
          declared.insert(Name(tree.value(node)));
  for (const DefinitionId id : mod.definitions.inLoadOrder) {
    const Definition& event = mod.definitions[id];
    if (key.empty() || event.content != Content::Event || event.parts.empty())
      continue;
    const auto [space, number] = event.name.rsplit('.');
    if (isNumeric(number) && !space.contains(':') && !declared.contains(Name(space)))
      report.addFor(space, event.declaration().nameRange, "no file has `{} = {}`, which this event needs",
                    key, space);
  }
}

void checkKeys(const Statement& block, Report& report) {
  constexpr uint32_t kLeastBlocks = 200;
  constexpr uint32_t kLeastFiles = 20;
  const Shape* shape = block.shape;
  if (!block.isBlock() || !report.knowledge.fromGame || report.expansion || shape->blocks < kLeastBlocks ||
      shape->files.count < kLeastFiles || shape->holds != Holds::Data ||
      shape->sort == Shape::Sort::Guessed || block.count == 0)
    return;
  const Statement* top = &block;
  while (top->parent)
    top = top->parent;
  // What is injected adds to a definition, and a key that is not known may be the missing one.
  if (top->key.split(':').first.contains("INJECT") ||
      llvm::any_of(block.children(), [](const Statement& child) {
        return !child.known || child.keyword() == Keyword::Include;
      }))
    return;
  std::vector<llvm::StringRef> missing;
  for (const Key* key : shape->keys.values())
    if (key->holders.count == shape->blocks && !key->shape && llvm::isAlpha(key->name[0]) &&
        !block.find(key->name))
      missing.emplace_back(key->name);
  if (missing.empty())
    return;
  const llvm::StringRef first = *std::ranges::min_element(missing);
  report.addFor(shape->label + ' ' + first.str(), block.keyRange(), "`{}` has no `{}`", block.key, first)
      .diagnostic.notes.push_back({formatted("all of the game's {} such blocks have one", shape->blocks)});
}

const DiagnosticKind kMissingKeyKind{
    "missing-key", Severity::Warning, "A key that is needed is absent.",
    R"(No file declares the namespace of an event, or a block lacks a key that every one of the game's blocks at that
place has, and there are at least 200 of those, in 20 files.

Needs: for a namespace, the mod alone; for other keys, the game.)"};

} // namespace

const Mistake mistake::kMissingKey{&kMissingKeyKind, checkKeys, checkNamespaces};

} // namespace bsm::games
