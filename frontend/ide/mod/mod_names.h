#pragma once

#include "frontend/games/names/name_index.h"
#include "frontend/ide/mod/set_names.h"
#include "frontend/symbols.h"

namespace bsm::ide {

/// What a mod and its game define, as symbols, by the index that the checks use.
class ModNames {
public:
  ModNames(const games::Mod& checked, SetNameCache earlier);

  const ProjectFile& fileOf(FileId file) const { return *files_[file]; }
  const SyntaxTree& treeOf(FileId file) const { return mod.store[file].tree; }
  llvm::StringRef text(SourceRange range) const { return mod.store.sources.text(range); }
  /// Whether the game loads it as script, a text or part of the interface.
  bool isLoaded(const ProjectFile& file) const;
  bool isOfGame(const ProjectFile& file) const { return mod.project.packages[file.package].isGame; }

  /// The scripted trigger, effect or value, event, on_action or inline script that a name has in a file.
  std::optional<Symbol> rule(llvm::StringRef name, Content content, FileId from) const;
  DefinitionId definitionOf(const Symbol& rule) const;
  /// The rules and keys of this name, as a file sees them.
  std::vector<Symbol> definedAs(llvm::StringRef name, FileId from) const;
  /// Those, with the text and the mod's set names.
  std::vector<Symbol> allNamed(llvm::StringRef name, FileId from);
  /// The first of `kinds` that has the name.
  std::optional<Symbol> keyOfKind(llvm::StringRef name, llvm::ArrayRef<games::KindId> kinds,
                                  FileId from) const;
  /// The folder of a key that a mod defines; empty if the mention is of something else.
  std::string folderOf(const games::Mention& mention) const;
  /// Of a kind's folder. For an existing game's own kinds of definition it is Other.
  Content contentOf(games::KindId kind) const;

  bool hasText(llvm::StringRef key) const;
  /// The keys of a text in every language: the first of the mod's languages first, and mods before the game.
  std::vector<SourceRange> placesOfText(llvm::StringRef key) const;
  /// The keys of the texts that the game shows for a key of a folder, whether or not they are there.
  std::vector<std::string> impliedTexts(const Symbol& key) const;

  /// Of `@name` in a file.
  Symbol constant(llvm::StringRef name, FileId file) const;

  const games::Mod& mod;
  const games::Knowledge& knowledge;
  const games::NameIndex& index;
  SetNameCache setNames;

private:
  IdVector<FileId, const ProjectFile*> files_;
};

} // namespace bsm::ide
