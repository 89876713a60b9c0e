#include "frontend/games/index/game_indexer.h"

#include "frontend/games/index/overrides.h"

namespace bsm::games {
namespace {

class FileIndexer {
public:
  FileIndexer(const ProjectFile& file, const Profile& profile, const SharedText& shared)
      : file_(file), profile_(profile), expander_(shared) {
    for (const auto& [word, trait] : profile.dialect.words) {
      if (trait == Dialect::Trait::IdKey && idKey_.empty())
        idKey_ = word;
      else if (trait == Dialect::Trait::ScopeKey)
        scopeKeys_.push_back(word);
      else if (trait == Dialect::Trait::LocalTrigger || trait == Dialect::Trait::LocalEffect)
        localWords_.emplace_back(word, trait == Dialect::Trait::LocalTrigger ? Content::Condition
                                                                             : Content::Effect);
    }
  }

  FileDeclarations run(const ParsedFile& parsed) && {
    const Entry whole = expander_.read(parsed, parsed.tree.root());
    if (file_.content == Content::Include)
      add(Content::Include, whole, whole).name =
          llvm::StringRef(file_.relativePath).substr(file_.nameBegin).rsplit('.').first;
    else
      addChildren(whole, nullptr);
    return std::move(found_);
  }

private:
  /// `group` is the entry that wraps the definitions, if there is one.
  void addChildren(const Entry& parent, const Entry* group) {
    llvm::StringRef wordBefore;
    for (const Entry& entry : expander_.children(parent)) {
      if (!entry.node->isBare() && !entry.node->isError() && !entry.key.starts_with('@'))
        addDefinition(entry, wordBefore, group);
      wordBefore = entry.node->isBare() ? entry.value : "";
    }
  }

  void addDefinition(const Entry& entry, llvm::StringRef wordBefore, const Entry* group) {
    if (const auto* local =
            llvm::find_if(localWords_, [&](const auto& word) { return word.first == wordBefore; });
        local != localWords_.end())
      add(local->second, entry, entry).local = true;
    else if (!entry.isBlock() && file_.content != Content::Formula)
      return;
    else if (!group && isGroup(entry))
      addChildren(entry, &entry);
    else if (file_.content == Content::Event)
      addEvent(entry);
    else if (file_.content == Content::Polled)
      addPolled(entry, group);
    else
      add(file_.content, entry, entry);
  }

  bool isGroup(const Entry& entry) const {
    if (file_.content == Content::Action)
      return entry.key.equals_insensitive(profile_.actionGroup);
    return file_.content == Content::Polled && file_.polled->grouped;
  }

  /// `type = { id = name }` in older games, and `name = { type = type }` in newer ones.
  void addEvent(const Entry& entry) {
    const Entries keys = expander_.children(entry);
    Declaration& event = add(Content::Event, entry, entry);
    if (nameById(event, keys)) {
      event.scope = kept(entry.key, entry);
      return;
    }
    for (const llvm::StringRef key : scopeKeys_)
      if (const Entry* scope = find(keys, key); scope && event.scope.empty())
        event.scope = kept(scope->value, *scope);
  }

  void addPolled(const Entry& definition, const Entry* group) {
    const Entries keys = expander_.children(definition);
    for (const Profile::PolledBlock& block : file_.polled->blocks) {
      const Entry* body = find(keys, block.key);
      if (!body)
        continue;
      // A block that an inline script puts in is in another file than its definition.
      const bool isOwn = body->reading == definition.reading;
      Declaration& declaration = add(Content::Polled, definition, isOwn ? *body : definition);
      nameById(declaration, keys);
      declaration.block = &block;
      declaration.owner = definition.node;
      if (group)
        declaration.related.push_back(kept(group->key, *group));
    }
  }

  Declaration& add(Content content, const Entry& named, const Entry& body) {
    Declaration& declaration = found_.declarations.emplace_back(Declaration{
        content, kept(named.key, named), placeOf(named, named.keyRange()), body.tree().file, body.node});
    declaration.origin = &file_;
    takePrefix(declaration, profile_.files);
    if (body.reading->includer)
      declaration.arguments = &found_.madeArguments.emplace_front(body.reading->arguments);
    if (isNamedRule(content) || content == Content::Include) {
      const llvm::StringRef text =
          llvm::StringRef(body.tree().text).slice(body.node->valueBegin, body.node->valueEnd);
      declaration.hasParameters = text.contains('$') || text.contains("[[");
    }
    return declaration;
  }

  bool nameById(Declaration& declaration, const Entries& keys) {
    const Entry* id = find(keys, idKey_.empty() ? "id" : idKey_);
    if (!id || !id->node->isScalar())
      return false;
    declaration.name = kept(id->value, *id);
    declaration.nameRange = placeOf(*id, id->valueRange());
    return true;
  }

  static const Entry* find(const Entries& keys, llvm::StringRef key) {
    const Entry* found =
        llvm::find_if(keys, [&](const Entry& entry) { return entry.key.equals_insensitive(key); });
    return found == keys.end() ? nullptr : found;
  }

  /// What an inline script defines is at the entry of this file that puts the script in.
  static SourceRange placeOf(const Entry& entry, SourceRange written) {
    for (const Reading* reading = entry.reading; reading->includer; reading = reading->includer)
      written = reading->includer->file.tree.keyRange(*reading->includedAt);
    return written;
  }

  /// A word that an argument or a constant made would not outlast the expander.
  llvm::StringRef kept(llvm::StringRef word, const Entry& entry) {
    const llvm::StringRef text = entry.tree().text;
    const bool written =
        std::greater_equal()(word.begin(), text.begin()) && std::less_equal()(word.end(), text.end());
    return written || word.empty() ? word : llvm::StringRef(found_.madeNames.emplace_front(word));
  }

  const ProjectFile& file_;
  const Profile& profile_;
  Expander expander_;
  llvm::StringRef idKey_;
  llvm::SmallVector<llvm::StringRef, 2> scopeKeys_;
  llvm::SmallVector<std::pair<llvm::StringRef, Content>, 2> localWords_;
  FileDeclarations found_;
};

bool defines(const ProjectFile& file) { return !file.hidden && file.content <= Content::Category; }

} // namespace

GameIndexer::GameIndexer(const Project& project, const FileStore& store)
    : profile_(*project.profile), store_(store), shared_(project, store) {
  for (const ProjectFile& file : project.files)
    if (file.content == Content::Include)
      sharedRevision_ = std::max(sharedRevision_, store[file.id].revision);
}

uint64_t GameIndexer::revisionOf(const ProjectFile& file) const {
  const bool mayInclude = defines(file) && file.content != Content::Include;
  return std::max(store_[file.id].revision, mayInclude ? sharedRevision_ : 0);
}

FileDeclarations GameIndexer::index(const ProjectFile& file) const {
  return defines(file) ? FileIndexer(file, profile_, shared_).run(store_[file.id]) : FileDeclarations();
}

void GameIndexer::settle(Definition& definition) { applyOverrides(definition, profile_.files); }

} // namespace bsm::games
