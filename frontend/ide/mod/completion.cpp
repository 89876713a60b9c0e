#include "frontend/games/resolve/uses.h"
#include "frontend/ide/mod/mod_language.h"

#include <set>

namespace bsm::ide {
namespace {

/// Gathers the words that fit at a cursor, by what the resolver says of the block round it.
class ModCompleter {
  using Holds = games::Holds;
  using Is = games::Meaning::Is;
  using Kind = Symbol::Kind;
  using Rank = Candidate::Rank;
  using Statement = games::Statement;

public:
  ModCompleter(ModNames& names, FileId file, Cursor cursor)
      : found{{file, cursor.wordBegin, cursor.offset}}, names_(names), knowledge_(names.knowledge),
        file_(file), cursor_(cursor), typed_(names.text(found.replaced)) {}

  bool typesConstant() const { return typed_.starts_with("@"); }

  void addConstants() {
    const std::string& shared = knowledge_.profile.dialect.sharedConstants;
    for (const ProjectFile& file : names_.mod.project.files)
      if (file.id == file_ ||
          (!shared.empty() && !file.hidden && file.path().starts_with_insensitive(shared)))
        for (const SyntaxTree& tree = names_.treeOf(file.id); const uint32_t at : tree.constants)
          if (file.id != file_ || tree.nodes[at].valueEnd < cursor_.wordBegin)
            offer(tree.key(tree.nodes[at]), Kind::Constant, "", rankOf(file.id));
  }

  void addTexts() {
    const std::vector<std::string>& languages = names_.mod.project.lint.languages;
    for (const ProjectFile& file : names_.mod.project.files)
      if (file.content == Content::Text && !file.hidden && !languages.empty() &&
          file.language == languages.front())
        for (const SyntaxTree& tree = names_.treeOf(file.id); const SyntaxNode& text : tree.root().children())
          offer(tree.key(text), Kind::Text, "", rankOf(file.id));
  }

  void addIn(const Statement& top) {
    definition_ = top.wholeRange();
    const SyntaxNode& round = blockRound(top.tree(), cursor_.wordBegin);
    const Statement* block = nullptr;
    const Statement* entry = nullptr;
    games::forEachStatement(top, [&](const Statement& statement) {
      block = statement.node == &round ? &statement : block;
      if (statement.tree().file == file_ && statement.node->keyBegin <= cursor_.wordBegin &&
          (statement.node->keyBegin < cursor_.wordBegin) == cursor_.followsOperator &&
          block == statement.parent)
        entry = &statement;
    });
    if (cursor_.followsOperator && entry)
      return addAfterPath(entry, std::nullopt) ? void() : addValues(*entry);
    if (!block || addAfterPath(entry, block->shape->holds))
      return;
    if (block->callee)
      return addParameters(*block);
    addKeys(*block);
    if (games::isScript(block->shape->holds))
      addStatements(*block);
  }

  Completions found;

private:
  /// A game has far more names than an editor shows, so those that cannot be among the best are not kept.
  void offer(llvm::StringRef word, Kind kind, llvm::StringRef owner, Rank rank) {
    constexpr size_t kMostOfARank = 1000;
    if (word.empty() || !resembles(word, typed_) || word.contains('$'))
      return;
    if (++offered_[{word.starts_with(typed_), rank}] <= kMostOfARank)
      found.items.push_back({word.str(), {kind, word.str(), owner.str()}, {}, rank});
    else
      found.isIncomplete = true;
  }
  Rank rankOf(FileId file) const { return names_.isOfGame(names_.fileOf(file)) ? Rank::Other : Rank::Own; }
  static bool worksIn(const games::Key* key, const games::Scope& scope) {
    return key && (key->scopes & scope.kinds).any();
  }
  /// With no logs, what the mod writes is all that there is to go by.
  bool isKnown(const games::Key& key) const {
    return knowledge_.trusts(&key) || (!knowledge_.hasLogs && key.uses > 0);
  }

  /// After the `.` or `:` of a path, only the rest of the word is replaced.
  bool addAfterPath(const Statement* entry, std::optional<Holds> role) {
    const size_t cut = typed_.find_last_of(".:");
    if (cut == llvm::StringRef::npos)
      return false;
    const llvm::StringRef before = typed_.take_front(cut + 1);
    const games::Scope* reached = nullptr;
    if (entry && before.ends_with("."))
      for (const games::Step& step :
           cursor_.followsOperator || entry->node->isBare() ? entry->valuePath : entry->keyPath)
        if (games::rangeOfPart(*entry, step.text, entry->wholeRange()).end == cursor_.wordBegin + cut)
          reached = step.to;
    // An event's id and a text's key have dots too.
    if (!reached && before.ends_with("."))
      return false;
    found.replaced.begin += before.size();
    typed_ = typed_.drop_front(before.size());
    if (!reached) {
      addAfterPrefix(before.substr(before.rfind('.') + 1));
      return true;
    }
    addLinks(*reached);
    if (role != Holds::Effects)
      addNumbers(*reached);
    return true;
  }

  void addAfterPrefix(llvm::StringRef prefix) {
    const games::Term& term = knowledge_.term(games::Name(prefix.drop_back()));
    if (const llvm::StringRef sort = SetNameReader(knowledge_).sortOf(prefix); !sort.empty())
      addSetNames(sort);
    else if (term.is(Dialect::Trait::ValuePrefix))
      addRules(Content::Formula);
    else if (term.prefix)
      addWords(term.prefix->values);
  }

  void addKeys(const Statement& block) {
    const games::Shape& shape = *block.shape;
    for (const games::Key* key : shape.keys.values()) {
      if (key->name.empty())
        addWords(key->values);
      else if (key->name != "0" &&
               (key->uses > key->holders.count || !block.find(key->name) || key->name == typed_))
        offer(key->name, Kind::Field, shape.label,
              shape.sort == games::Shape::Sort::Control ? Rank::Other : Rank::Here);
    }
    if (shape.others)
      addWords(shape.others->names);
    if (shape.holds == Holds::Modifiers)
      forEachTerm([&](const games::Term& term) {
        if (term.modifier && isKnown(*term.modifier))
          offer(term.modifier->name, Kind::Keyword, "modifier", Rank::Other);
      });
    // Nothing tells the role of a definition's first block of its kind.
    const bool inDefinition =
        block.parent && !games::isScript(block.role) && (block.is == Is::Unknown || block.is == Is::Field);
    if (shape.holds == Holds::Data && shape.keys.empty() && inDefinition && !knowledge_.fromGame)
      for (const Content content : {Content::Condition, Content::Effect})
        addRules(content);
  }

  void addParameters(const Statement& call) {
    if (const games::Signature* signature = names_.index.signatures.find(call.callee))
      for (const auto& [name, required] : signature->parameters)
        if (!call.find(name) || name == typed_)
          offer(name, Kind::Keyword, "parameter", required ? Rank::Here : Rank::Own);
  }

  void addStatements(const Statement& block) {
    const Holds holds = block.shape->holds;
    const games::Scope& scope = *block.inner;
    const Role role = holds == Holds::Triggers ? Role::Condition
                      : holds == Holds::Value  ? Role::Formula
                                               : Role::Effect;
    const bool takesLimit = block.is == Is::Iterator
                                ? role != Role::Condition
                                : llvm::is_contained({Keyword::If, Keyword::ElseIf, Keyword::TriggerIf,
                                                      Keyword::TriggerElseIf, Keyword::While},
                                                     block.keyword().value_or(Keyword::None));
    if (takesLimit && !block.find("limit"))
      offer("limit", Kind::Keyword, "keyword", Rank::Here);
    for (const auto& [spelling, word] : knowledge_.profile.vocabulary.words())
      if (word.startsStatement(role) && (games::isCommonWord(word.keyword) || word.keyword == Keyword::Save))
        offer(spelling, Kind::Keyword, "keyword", Rank::Own);
    forEachTerm([&](const games::Term& term) {
      const games::Key* key = term.statement(holds);
      if (!worksIn(key, scope) || (!isKnown(*key) && key->targets.all()))
        return;
      const bool iterates = knowledge_.profile.vocabulary.splitPrefix(key->name).has_value();
      if (holds != Holds::Value || iterates)
        offer(key->name, Kind::Keyword,
              iterates                   ? "iterator"
              : holds == Holds::Triggers ? "trigger"
                                         : "effect",
              Rank::Other);
    });
    if (holds != Holds::Value)
      addRules(contentOf(role), &scope);
    if (holds == Holds::Triggers)
      addRules(Content::Formula, &scope);
    addStarts(scope);
  }

  void addValues(const Statement& entry) {
    const Statement* parent = entry.parent;
    SetNameReader setNames(knowledge_);
    const bool namesIt =
        parent && entry.term->is(Dialect::Trait::NameKey) && !setNames.sortOf(parent->key).empty();
    if (const llvm::StringRef sort = setNames.sortOf(namesIt ? parent->key : entry.key); !sort.empty())
      return addSetNames(sort);
    if (entry.keyword() == Keyword::Fire ||
        (parent && parent->keyword() == Keyword::Fire && entry.term->is(Dialect::Trait::IdKey)))
      return addRules(Content::Event);
    if (llvm::is_contained(names_.mod.shared.includeWords, entry.key))
      return addRules(Content::Include);
    const games::Values values = entry.known ? entry.known->values : games::Values();
    const bool isLearnt = values.numbers + values.flags + values.paths + values.words > 0;
    if (!entry.callee && values.are == games::Values::Are::Free && entry.term->is(Dialect::Trait::TextKey) &&
        names_.fileOf(file_).content == Content::Event)
      return addTexts();
    addWords(values);
    if (values.flags > 0 || entry.callee || (!isLearnt && entry.is != Is::Path && entry.role != Holds::Value))
      for (const char* flag : {"yes", "no"})
        offer(flag, Kind::Keyword, "keyword", Rank::Here);
    if (entry.callee || (isLearnt && values.numbers + values.paths == 0))
      return;
    addStarts(*entry.scope);
    const bool takesScope = entry.known && !entry.known->targets.all() && !entry.known->compares;
    if (!takesScope && (values.are == games::Values::Are::Free || values.numbers > 0 || values.words == 0))
      addNumbers(*entry.scope);
  }

  void addWords(const games::Values& values) {
    if (values.are == games::Values::Are::Texts)
      return addTexts();
    for (const std::string& word : values.exceptions)
      offer(word, Kind::EnumValue, "", values.are == games::Values::Are::Choices ? Rank::Here : Rank::Other);
    for (const games::KindId kind : values.kinds) {
      if (const Content content = names_.contentOf(kind); content <= Content::Action)
        addRules(content);
      else
        addKeysOf(kind);
    }
  }

  void addKeysOf(games::KindId kind) {
    const std::string& folder = knowledge_.kinds[kind].folder;
    for (const games::NameIndex::File& file : names_.index.files)
      for (const games::Mention& mention : file.names.mentions)
        if (mention.is == games::Mention::Is::Definition && mention.kind == kind)
          offer(names_.text(mention.range).trim('"'), Kind::Key, folder, Rank::Here);
    // What is learnt holds no words, only their hashes and files.
    games::NameSet hashes;
    std::set<FileId> files;
    for (const auto& [name, places] : knowledge_.defined)
      for (const games::Knowledge::Defined& defined : places)
        if (knowledge_.fromGame && defined.kind == kind && !names_.fileOf(defined.file).hidden) {
          hashes.insert(name);
          files.insert(defined.file);
        }
    for (const FileId file : files)
      for (const SyntaxTree& tree = names_.treeOf(file); const SyntaxNode& node : tree.nodes)
        if (const llvm::StringRef word = node.isScalar() ? tree.value(node) : tree.key(node);
            hashes.erase(games::Name(word)))
          offer(word, Kind::Key, folder, Rank::Own);
  }

  void addRules(Content content, const games::Scope* scope = nullptr) {
    for (const DefinitionId id : names_.mod.definitions.inLoadOrder) {
      const Definition& definition = names_.mod.definitions[id];
      if (definition.content != content || (definition.localTo && definition.localTo != file_))
        continue;
      if (const games::Signature* signature = scope ? names_.index.signatures.find(id) : nullptr;
          !signature || (signature->scopes & scope->kinds).any())
        offer(definition.name, symbolKindOf(content), "", rankOf(definition.declaration().file));
    }
  }

  /// The mods' own, and those that the game's files of this folder use, which the engine may provide.
  void addSetNames(llvm::StringRef sort) {
    const ProjectFile& here = names_.fileOf(file_);
    const llvm::StringRef folder =
        here.content > Content::Event ? here.path().take_front(here.path().rfind('/') + 1) : "/";
    std::vector<FileId> files{file_};
    for (const ProjectFile& file : names_.mod.project.files)
      if (file.id != file_ && names_.isLoaded(file) && file.content < Content::Text &&
          (!names_.isOfGame(file) || file.path().starts_with_insensitive(folder)))
        files.push_back(file.id);
    names_.setNames.update(files, names_.mod.store, knowledge_);
    std::array<games::NameSet, 2> seen;
    for (const FileId file : files)
      for (const SetNameCache::Entry& name : names_.setNames[file]) {
        const bool isHere = definition_.contains(name.range);
        if (name.sort == sort && !name.range.contains({file_, cursor_.offset, cursor_.offset}) &&
            seen[isHere ? 1 : 0].insert(games::Name(names_.text(name.range))).second)
          offer(names_.text(name.range), Kind::Variable, sort, isHere ? Rank::Here : rankOf(file));
      }
  }

  /// What a path can start with.
  void addStarts(const games::Scope& scope) {
    addLinks(scope);
    for (const auto& [spelling, word] : knowledge_.profile.vocabulary.words())
      if (originOf(word.keyword))
        offer(spelling, Kind::Keyword, "keyword", Rank::Other);
  }

  void addLinks(const games::Scope& scope) {
    forEachTerm([&](const games::Term& term) {
      if (worksIn(term.link, scope))
        offer(term.link->name, Kind::Keyword, "link", Rank::Other);
      if (term.prefix && (worksIn(term.prefix, scope) || term.prefix->scopes[kWorld.index]))
        offer(term.prefix->name + ':', Kind::Keyword, "link", Rank::Other);
    });
    for (const auto& [sort, patterns] : knowledge_.profile.dialect.setNames)
      for (const llvm::StringRef pattern : patterns)
        if (pattern.ends_with(":"))
          offer(pattern, Kind::Keyword, sort, Rank::Other);
  }

  void addNumbers(const games::Scope& scope) {
    addRules(Content::Formula, &scope);
    forEachTerm([&](const games::Term& term) {
      if (worksIn(term.trigger, scope) && term.trigger->compares)
        offer(term.trigger->name, Kind::Keyword, "trigger", Rank::Other);
    });
  }

  void forEachTerm(llvm::function_ref<void(const games::Term&)> visit) const {
    for (const games::Term* term : knowledge_.terms.values())
      visit(*term);
  }

  ModNames& names_;
  const games::Knowledge& knowledge_;
  FileId file_;
  Cursor cursor_;
  llvm::StringRef typed_;
  SourceRange definition_;
  std::map<std::pair<bool, Rank>, size_t> offered_;
};

} // namespace

Completions ModLanguage::candidatesAt(FileId file, Cursor cursor) {
  ModCompleter completer(names_, file, cursor);
  if (names_.fileOf(file).content == Content::Text)
    completer.addTexts();
  else if (completer.typesConstant())
    completer.addConstants();
  else
    withDefinitionAt(file, cursor.wordBegin, [&](const games::Statement& top) { completer.addIn(top); });
  return std::move(completer.found);
}

} // namespace bsm::ide
