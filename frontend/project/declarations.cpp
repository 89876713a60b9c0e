#include "frontend/project/declarations.h"

#include "frontend/project/probes.h"

namespace bsm {
namespace {

class Finder {
public:
  Finder(const ProjectFile& file, const ParsedFile& parsed)
      : file_(file), parsed_(parsed), tree_(parsed.tree) {
    found_.revision = parsed.revision;
  }

  FileDeclarations inGame() && {
    EntryReader in = parsed_.reader(found_.diagnostics);
    const Items items = in.fileEntries();
    found_.declarations.reserve(items.size());
    for (const Item& item : items) {
      Declaration& declaration = add(file_.content, *item.node);
      if (!item.isBlock())
        continue;
      if (const SyntaxNode* scope = findScope(*item.node))
        declaration.scope = tree_.value(*scope);
      if (file_.content == Content::Event || file_.content == Content::Action)
        addListenedActions(declaration);
    }
    return std::move(found_);
  }

  FileDeclarations inExistingGame(const Profile& profile) && {
    profile_ = &profile;
    if (file_.content == Content::Include)
      add(Content::Include, tree_.root()).name =
          llvm::StringRef(file_.relativePath).substr(file_.nameBegin).rsplit('.').first;
    else
      addChildren(tree_.root(), nullptr);
    return std::move(found_);
  }

private:
  Declaration& add(Content content, const SyntaxNode& node) {
    Declaration& declaration =
        found_.declarations.emplace_back(Declaration{content, {}, {tree_.file}, tree_.file, &node});
    if (!node.isBare())
      rename(declaration, node);
    if (isNamedRule(content) || content == Content::Include) {
      const llvm::StringRef text = tree_.text.substr(node.valueBegin, node.valueEnd - node.valueBegin);
      declaration.hasParameters = text.contains('$') || text.contains("[[");
    }
    return declaration;
  }

  void rename(Declaration& declaration, const SyntaxNode& named) const {
    declaration.name = tree_.key(named);
    declaration.nameRange = tree_.keyRange(named);
    if (profile_ && declaration.name.contains(':')) {
      const auto [prefix, name] = declaration.name.split(':');
      declaration.merges = prefix.contains("INJECT");
      if (declaration.merges || prefix.contains("REPLACE"))
        declaration.name = name;
    }
  }

  const SyntaxNode* findScope(const SyntaxNode& body) const {
    const SyntaxNode* scope = findEntry(tree_, body, "scope");
    return scope && scope->isScalar() ? scope : nullptr;
  }

  void addListenedActions(Declaration& declaration) const {
    for (const SyntaxNode& on : declaration.node->children()) {
      if (!llvm::StringRef(tree_.key(on)).equals_insensitive("on"))
        continue;
      if (on.isScalar())
        declaration.related.push_back(tree_.value(on));
      for (const SyntaxNode& action : on.children())
        declaration.related.push_back(tree_.value(action));
    }
  }

  /// `group` is the entry that wraps the definitions, if there is one.
  void addChildren(const SyntaxNode& parent, const SyntaxNode* group) {
    llvm::StringRef wordBefore;
    for (const SyntaxNode& node : parent.children()) {
      if (!node.isBare() && !node.isError() && !tree_.key(node).starts_with('@'))
        addDefinition(node, wordBefore, group);
      wordBefore = node.isBare() && node.isScalar() ? tree_.value(node) : "";
    }
  }

  void addDefinition(const SyntaxNode& node, llvm::StringRef wordBefore, const SyntaxNode* group) {
    if (wordBefore == "scripted_trigger" || wordBefore == "scripted_effect")
      add(wordBefore == "scripted_trigger" ? Content::Condition : Content::Effect, node).local = true;
    else if (!node.isBlock() && file_.content != Content::Formula)
      return;
    else if (!group && isGroup(node))
      addChildren(node, &node);
    else if (file_.content == Content::Event)
      addEvent(node);
    else if (file_.content == Content::Polled)
      addPolled(node, group);
    else
      add(file_.content, node).merges |= file_.content == Content::Action;
  }

  bool isGroup(const SyntaxNode& node) const {
    if (file_.content == Content::Action)
      return tree_.key(node) == profile_->actionGroup;
    return file_.content == Content::Polled && file_.polled->grouped;
  }

  /// `type = { id = name }` in older games, and `name = { type = type }` in newer ones.
  void addEvent(const SyntaxNode& node) {
    Declaration& event = add(Content::Event, node);
    if (nameById(event, node)) {
      event.scope = tree_.key(node);
      return;
    }
    const SyntaxNode* scope = findScope(node);
    if (const SyntaxNode* type = scope ? scope : findEntry(tree_, node, "type"))
      event.scope = tree_.value(*type);
  }

  bool nameById(Declaration& declaration, const SyntaxNode& node) const {
    const SyntaxNode* id = findEntry(tree_, node, "id");
    if (!id || !id->isScalar())
      return false;
    declaration.name = tree_.value(*id);
    declaration.nameRange = tree_.valueRange(*id);
    return true;
  }

  void addPolled(const SyntaxNode& definition, const SyntaxNode* group) {
    for (const Profile::PolledBlock& block : file_.polled->blocks) {
      const SyntaxNode* body = findEntry(tree_, definition, block.key);
      if (!body)
        continue;
      Declaration& declaration = add(Content::Polled, *body);
      rename(declaration, definition);
      nameById(declaration, definition);
      declaration.block = &block;
      declaration.owner = &definition;
      if (group)
        declaration.related.push_back(tree_.key(*group));
    }
  }

  const ProjectFile& file_;
  const ParsedFile& parsed_;
  const SyntaxTree& tree_;
  const Profile* profile_ = nullptr;
  FileDeclarations found_;
};

} // namespace

FileDeclarations findDeclarations(const ProjectFile& file, const ParsedFile& parsed, const Profile* profile) {
  if (file.content == Content::Test)
    return findProbes(file, parsed);
  if (file.hidden || file.content > Content::Category)
    return {parsed.revision};
  return profile ? Finder(file, parsed).inExistingGame(*profile) : Finder(file, parsed).inGame();
}

const SyntaxNode* findEntry(const SyntaxTree& tree, const SyntaxNode& block, llvm::StringRef key) {
  for (const SyntaxNode& node : block.children())
    if (key.equals_insensitive(tree.key(node)))
      return &node;
  return nullptr;
}

} // namespace bsm
