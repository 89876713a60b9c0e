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

/// Whether the steps may leave anything but the 0 that a script value starts with.
bool mayStart(const Statement& steps, bool& scales) {
  return llvm::any_of(steps.children(), [&](const Statement& step) {
    const std::optional<Keyword> keyword = step.keyword();
    if (keyword == Keyword::Multiply || keyword == Keyword::Divide) {
      scales = true;
      return false;
    }
    if (keyword && isCommonWord(*keyword) && !step.term->word->startsStatement(Role::Effect) &&
        step.term->word->startsStatement(Role::Formula))
      return true;
    if (step.role != Holds::Value || keyword == Keyword::Conditions)
      return step.keyUnresolved || keyword == Keyword::Include;
    return step.isBlock() && keyword != Keyword::Include && step.is != Meaning::Is::Unknown &&
                   step.shape->holds != Holds::Data
               ? mayStart(step, scales)
               : !step.term->is(Dialect::Trait::TextKey);
  });
}

void checkStart(const Statement& value, Report& report) {
  if (bool scales = false;
      value.namedRule == Content::Formula && !value.key.contains(':') && !mayStart(value, scales) && scales)
    report.add(value.keyRange(), "`{}` is always 0: it starts there, and is only multiplied", value.key);
}

void checkKeys(const Statement& block, Report& report) {
  checkStart(block, report);
  constexpr uint32_t kLeastBlocks = 200;
  constexpr uint32_t kLeastFiles = 20;
  const Shape* shape = block.shape;
  if (!block.isBlock() || !report.knowledge.fromGame || report.expansion || shape->blocks < kLeastBlocks ||
      shape->files.count < kLeastFiles || shape->holds != Holds::Data ||
      shape->sort == Shape::Sort::Guessed || block.count == 0)
    return;
  const Statement& top = topOf(block);
  // What is injected adds to a definition, and a key that is not known may be the missing one.
  if (top.key.split(':').first.contains("INJECT") ||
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
    R"(No file declares the namespace of an event, a script value has nothing to multiply, or a block lacks a key that every one of the game's blocks at that
place has, and there are at least 200 of those, in 20 files.

Needs: for a namespace and a script value, the mod alone; for other keys, the game.)"};

} // namespace

const Mistake mistake::kMissingKey{&kMissingKeyKind, checkKeys, checkNamespaces};

} // namespace bsm::games
