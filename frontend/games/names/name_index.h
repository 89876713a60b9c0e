#pragma once

#include "frontend/games/index/overrides.h"
#include "frontend/games/names/file_names.h"
#include "frontend/games/names/signatures.h"
#include "support/name_filter.h"

namespace bsm::games {

/// The names of all the mods, and of the game as far as they leave it in force. After an edit it reads only
/// the files that the edit can change.
class NameIndex {
public:
  struct File {
    FileNames names;
    /// Changes when the file does, or anything that a name in it stands for.
    uint64_t stamp = 0;
    uint64_t revision = 0;
  };

  /// An index serves one list of files, and one Knowledge.
  void update(const Mod& mod);

  /// Whether the game or a mod defines it as one of these kinds or, if there are none, as any.
  bool defines(Name name, llvm::ArrayRef<KindId> kinds = {}) const;
  bool modDefines(Name name) const { return count(name, Mention::Is::Definition) > 0; }
  /// The first of LintSettings::languages that has no text of this key; nothing if they all have.
  std::optional<size_t> languageWithout(Name key) const;
  bool gameHasTexts() const { return !gameTexts_.empty(); }
  size_t count(Name name, Mention::Is is) const;
  bool gameWrites(Name identifier) const {
    return mayHave(identifier) && knowledge_->identifiers.contains(identifier);
  }
  /// How often the mods write an identifier, and how many of their words have a syllable.
  uint32_t timesWritten(Name identifier) const { return mayHave(identifier) ? words_.lookup(identifier) : 0; }
  uint32_t wordsWith(Name syllable) const { return syllables_.lookup(syllable); }
  /// Whether arguments or templates make the word, or may.
  bool isMade(llvm::StringRef word) const;

  /// In the order of the project's files. A game's are empty.
  std::vector<File> files;
  /// Definitions and texts.
  NameMap<llvm::SmallVector<Mention, 1>> mentions;
  Signatures signatures;
  Contests contests;

private:
  static uint32_t fingerprintOf(Name name) { return name.hash >> 31; }
  bool mayHave(Name name) const { return seen_.mayHold(fingerprintOf(name)); }
  llvm::ArrayRef<Mention> mentionsOf(Name name) const;
  void addGame(const Mod& mod);
  NameSet changedRules(const Mod& mod, bool& cameOrWent);
  void add(const FileNames& names, int sign, NameMap<int64_t>& changes);
  void findOpenPatterns(const Mod& mod, const llvm::DenseSet<DefinitionId>& called);

  const Knowledge* knowledge_ = nullptr;
  size_t languages_ = 0;
  llvm::DenseSet<FileId> hidden_;
  /// A bit for each language.
  NameMap<uint32_t> gameTexts_;
  NameMap<uint32_t> words_;
  NameMap<uint32_t> reads_;
  NameMap<uint32_t> syllables_;
  NameMap<uint32_t> made_;
  std::vector<const Pattern*> openPatterns_;
  /// For each definition, a hash of what its users depend on.
  std::vector<uint64_t> rules_;
  NameMap<Scopes> firedScopes_;
  uint64_t sharedRevision_ = 0;
  /// The game's identifiers and names, and all that `mentions` and `words_` have held. The search for a near
  /// miss tries a thousand words that are in none of them, and this answers from the processor's cache.
  NameFilter<256 << 10> seen_;
};

} // namespace bsm::games
