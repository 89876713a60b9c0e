#include "frontend/ide/mod/mod_names.h"

namespace bsm::ide {
namespace {

void addOnce(std::vector<Symbol>& symbols, Symbol symbol) {
  if (!llvm::is_contained(symbols, symbol))
    symbols.push_back(std::move(symbol));
}

} // namespace

ModNames::ModNames(const games::Mod& checked, SetNameCache earlier)
    : mod(checked), knowledge(checked.knowledge), index(*checked.names), setNames(std::move(earlier)),
      files_(checked.store.sources.files.size()) {
  static const ProjectFile kUnlisted{.content = Content::Ignored};
  std::ranges::fill(files_, &kUnlisted);
  for (const ProjectFile& file : mod.project.files)
    files_[file.id] = &file;
}

bool ModNames::isLoaded(const ProjectFile& file) const {
  return !file.hidden && file.content != Content::Ignored && !mod.store.sources[file.id].isManifest();
}

std::optional<Symbol> ModNames::rule(llvm::StringRef name, Content content, FileId from) const {
  const DefinitionId id = mod.definitions.find(name, content, from);
  if (!id)
    return std::nullopt;
  const FileId local = mod.definitions[id].localTo;
  return Symbol{symbolKindOf(content), name.str(), local ? mod.store.path(local) : ""};
}

DefinitionId ModNames::definitionOf(const Symbol& rule) const {
  return isDefinition(rule.kind)
             ? mod.definitions.find({rule.name}, bsm::contentOf(rule.kind), mod.store.find(rule.owner))
             : DefinitionId();
}

std::vector<Symbol> ModNames::definedAs(llvm::StringRef name, FileId from) const {
  std::vector<Symbol> symbols;
  for (const Content content :
       {Content::Condition, Content::Effect, Content::Formula, Content::Event, Content::Action})
    if (std::optional<Symbol> found = rule(name, content, from))
      symbols.push_back(std::move(*found));
  const size_t rules = symbols.size();
  if (const auto own = index.mentions.find(games::Name(name)); own != index.mentions.end())
    for (const games::Mention& mention : own->second)
      if (std::string folder = folderOf(mention); !folder.empty())
        addOnce(symbols, {Symbol::Kind::Key, name.str(), std::move(folder)});
  if (const auto game = knowledge.defined.find(games::Name(name));
      knowledge.fromGame && game != knowledge.defined.end())
    for (const games::Knowledge::Defined& defined : game->second)
      if (contentOf(defined.kind) > Content::Action)
        addOnce(symbols, {Symbol::Kind::Key, name.str(), knowledge.kinds[defined.kind].folder});
  // The index keeps a name's mentions in the order in which their files were last edited.
  std::sort(symbols.begin() + rules, symbols.end());
  return symbols;
}

std::vector<Symbol> ModNames::allNamed(llvm::StringRef name, FileId from) {
  std::vector<Symbol> symbols = definedAs(name, from);
  std::vector<FileId> having;
  const games::Name head = games::headOf(name);
  for (const auto [file, indexed] : llvm::zip_equal(mod.project.files, index.files))
    if (file.content < Content::Text && indexed.names.words.contains(head))
      having.push_back(file.id);
  setNames.update(having, mod.store, knowledge);
  for (const FileId file : having)
    for (const auto& [sort, range] : setNames[file])
      if (text(range) == name)
        addOnce(symbols, {Symbol::Kind::Variable, name.str(), sort});
  if (hasText(name))
    symbols.push_back({Symbol::Kind::Text, name.str()});
  return symbols;
}

std::optional<Symbol> ModNames::keyOfKind(llvm::StringRef name, llvm::ArrayRef<games::KindId> kinds,
                                          FileId from) const {
  const std::vector<Symbol> defined = definedAs(name, from);
  for (const games::KindId kind : kinds)
    for (const Symbol& symbol : defined)
      if (symbol.kind == Symbol::Kind::Key ? symbol.owner == knowledge.kinds[kind].folder
                                           : symbol.kind == symbolKindOf(contentOf(kind)))
        return symbol;
  return std::nullopt;
}

std::string ModNames::folderOf(const games::Mention& mention) const {
  const ProjectFile& file = fileOf(mention.range.file);
  if (mention.is != games::Mention::Is::Definition || file.content <= Content::Action)
    return {};
  if (mention.kind)
    return knowledge.kinds[mention.kind].folder;
  // A known folder whose keys define nothing repeats the names of another.
  return knowledge.folderOf(file.path()) ? "" : file.path().rsplit('/').first.lower();
}

Content ModNames::contentOf(games::KindId kind) const {
  for (const Profile::Folder& folder : knowledge.profile.folders)
    if (folder.content <= Content::Action &&
        llvm::StringRef(folder.path).equals_insensitive(knowledge.kinds[kind].folder))
      return folder.content;
  return Content::Other;
}

bool ModNames::hasText(llvm::StringRef key) const {
  const games::Name name(key);
  return index.count(name, games::Mention::Is::Text) > 0 ||
         (index.gameHasTexts() && index.languageWithout(name) != size_t{0});
}

std::vector<SourceRange> ModNames::placesOfText(llvm::StringRef key) const {
  std::vector<SourceRange> places;
  for (const ProjectFile& file : mod.project.files)
    if (file.content == Content::Text && !file.hidden)
      for (const SyntaxTree& tree = treeOf(file.id);
           const SyntaxNode& node : std::span(tree.nodes).subspan(1))
        if (tree.key(node) == std::string_view(key))
          places.push_back(tree.keyRange(node));
  const std::vector<std::string>& languages = mod.project.lint.languages;
  std::ranges::stable_sort(places, {}, [&](SourceRange place) {
    const ProjectFile& file = fileOf(place.file);
    return std::pair(std::ranges::find(languages, std::string_view(file.language)), -int64_t{file.package});
  });
  return places;
}

std::vector<std::string> ModNames::impliedTexts(const Symbol& key) const {
  std::vector<std::string> texts;
  for (const games::KindId kind : knowledge.kinds.ids())
    if (knowledge.kinds[kind].folder == key.owner && index.defines(games::Name(key.name), kind))
      for (const auto& [front, back] : knowledge.kinds[kind].impliedTexts)
        texts.push_back(llvm::join_items("", front, key.name, back));
  return texts;
}

Symbol ModNames::constant(llvm::StringRef name, FileId file) const {
  const SyntaxTree& tree = treeOf(file);
  const std::string written = "@" + name.str();
  const bool isOwn =
      llvm::any_of(tree.constants, [&](uint32_t at) { return tree.key(tree.nodes[at]) == written; });
  const std::string& folder = knowledge.profile.dialect.sharedConstants;
  const bool isShared = !folder.empty() && (!isOwn || fileOf(file).path().starts_with_insensitive(folder));
  return {Symbol::Kind::Constant, name.str(), isShared ? "" : mod.store.path(file)};
}

} // namespace bsm::ide
