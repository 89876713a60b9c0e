#include "frontend/ide/mod/mod_language.h"

#include "frontend/games/learn/learn.h"

#include <set>

namespace bsm::ide {

std::string ModLanguage::nounOf(const Symbol& symbol) const {
  using enum Symbol::Kind;
  switch (symbol.kind) {
  case Condition: return "scripted trigger";
  case Formula: return "script value";
  case Effect: return "scripted effect";
  case Action: return "on_action";
  case Include: return "inline script";
  case Field: return "key";
  case EnumValue: return "value";
  case Key: return "name in " + symbol.owner;
  case Text: return "text";
  case Variable:
  case Keyword: return symbol.owner;
  default: return Language::nounOf(symbol);
  }
}

std::span<const Occurrence> ModLanguage::occurrencesIn(FileId file) {
  const auto [known, isNew] = occurrences_.try_emplace(file);
  if (isNew)
    std::ranges::move(uses_.sureUses(file), std::back_inserter(known->second));
  return known->second;
}

std::optional<Occurrence> ModLanguage::occurrenceAt(FileId file, uint32_t offset) {
  const std::optional<SourceRange> word = wordAt(tree(file), offset);
  if (!word)
    return std::nullopt;
  if (std::optional<Symbol> script = names_.rule(names_.text(*word).trim('"'), Content::Include, file))
    return Occurrence{*word, std::move(*script)};
  const std::optional<Spelling> spelling =
      spellingAt(names_.fileOf(file), tree(file), {file, offset, offset});
  if (!spelling)
    return std::nullopt;
  // `scope:` and `@` count as part of the name that they lead to.
  const llvm::StringRef rest = names_.text({file, tree(file).rangeOf(spelling->identifier).end, word->end});
  const llvm::StringRef next =
      rest.starts_with(":") || rest.starts_with("@") ? rest.substr(1).take_while(games::isNameLetter) : "";
  for (const llvm::StringRef name : {spelling->dotted, spelling->identifier, next}) {
    if (name.empty())
      continue;
    const SourceRange range = tree(file).rangeOf(name);
    for (Use& use : uses_.usesOfWord(file, name, nullptr, range.begin))
      if (use.range == range)
        return std::move(use);
  }
  return std::nullopt;
}

std::vector<Occurrence> ModLanguage::occurrencesOf(const Symbol& symbol, FileId file) {
  std::vector<Occurrence> found;
  const bool isLocal =
      (isDefinition(symbol.kind) || symbol.kind == Symbol::Kind::Constant) && !symbol.owner.empty();
  if (!names_.isLoaded(names_.fileOf(file)) || (isLocal && symbol.owner != workspace_.sources()[file].path))
    return found;
  for (Use& use : uses_.usesOfWord(file, symbol.name, &symbol))
    if (use.symbol == symbol && (found.empty() || found.back().range != use.range))
      found.push_back(std::move(use));
  return found;
}

std::vector<SourceRange> ModLanguage::declarationsOf(const Symbol& symbol) {
  using enum Symbol::Kind;
  std::vector<SourceRange> ranges;
  if (symbol.kind == Text)
    return names_.placesOfText(symbol.name);
  if (const DefinitionId id = names_.definitionOf(symbol))
    for (const Declaration* part : names_.mod.definitions[id].parts)
      ranges.push_back(part->nameRange);
  if (symbol.kind != Key && symbol.kind != Variable && symbol.kind != Constant)
    return ranges;
  const games::Name head = games::headOf(symbol.name);
  // The game's files are many, so they are searched only for what the mods do not declare.
  for (const bool ofGame : {false, true}) {
    for (const auto [file, indexed] : llvm::zip_equal(names_.mod.project.files, names_.index.files)) {
      const bool mayDeclare = file.content != Content::Text && names_.isOfGame(file) == ofGame &&
                              (ofGame || indexed.names.words.contains(head)) &&
                              (symbol.kind != Key || file.path().starts_with_insensitive(symbol.owner) ||
                               file.content == Content::Interface);
      for (const Occurrence& found : mayDeclare ? occurrencesOf(symbol, file.id) : std::vector<Occurrence>())
        if (found.declares)
          ranges.push_back(found.range);
    }
    if (!ranges.empty() || (symbol.kind == Variable && !names_.knowledge.identifiers.contains(head)))
      break;
  }
  return ranges;
}

void ModLanguage::forEachDeclaration(llvm::function_ref<void(const Symbol&, SourceRange)> visit) {
  for (const games::NameIndex::File& file : names_.index.files)
    for (const games::Mention& mention : file.names.mentions)
      if (std::string folder = names_.folderOf(mention); !folder.empty())
        visit({Symbol::Kind::Key, names_.text(mention.range).trim('"').str(), std::move(folder)},
              mention.range);
  for (const DefinitionId id : names_.mod.definitions.inLoadOrder)
    if (const Definition& definition = names_.mod.definitions[id];
        definition.content <= Content::Action || definition.content == Content::Include)
      visit({symbolKindOf(definition.content), definition.name.str()}, definition.declaration().nameRange);
}

void ModLanguage::withDefinitionAt(FileId file, uint32_t offset,
                                   llvm::function_ref<void(const games::Statement&)> visit) const {
  const ProjectFile& listed = names_.fileOf(file);
  if (games::isResolved(listed) || listed.content == Content::Include)
    names_.mod.resolver().resolveFile(listed, names_.mod.store[file], visit, [&](const games::Entry& entry) {
      return entry.wholeRange().contains({file, offset, offset});
    });
}

} // namespace bsm::ide
