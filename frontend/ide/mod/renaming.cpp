// A rename in a mod is safe when every place that spells the name is understood: it is a use, or surely
// something else. The first place that is neither is the reason to refuse.

#include "frontend/ide/mod/mod_language.h"
#include "frontend/source/load.h"
#include "support/files.h"
#include "support/format.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <set>

namespace bsm::ide {
namespace {

/// The start of `piece` in `word`, where `_` or `.` part it from the rest; npos if there is none.
size_t findPiece(llvm::StringRef word, llvm::StringRef piece) {
  const auto parts = [&](size_t at) { return at >= word.size() || word[at] == '_' || word[at] == '.'; };
  size_t at = word.find(piece);
  while (at != llvm::StringRef::npos && !(parts(at - 1) && parts(at + piece.size())))
    at = word.find(piece, at + 1);
  return at;
}

class RenamePlanner {
  using Kind = Symbol::Kind;
  using Stands = Spelling::Stands;

public:
  RenamePlanner(Language& language, ModNames& names, UseFinder& uses, const Symbol& symbol)
      : language_(language), names_(names), knowledge_(names.knowledge), uses_(uses), symbol_(symbol),
        name_(symbol.name),
        isLocal_((isDefinition(symbol.kind) || symbol.kind == Kind::Constant) && !symbol.owner.empty()) {
    for (const ProjectFile& file : names.mod.project.files)
      if (names.isLoaded(file) && !names.isOfGame(file) &&
          (!isLocal_ || names.mod.store.path(file.id) == symbol.owner))
        files_.push_back(&file);
  }

  Renaming plan() && {
    checkOwner();
    if (symbol_.kind == Kind::Key)
      addTexts();
    for (const ProjectFile* file : files_)
      if (plan_.objection.empty()) {
        checkSpellings(*file);
        checkPieces(*file);
      }
    if (plan_.objection.empty())
      isLocal_ ? checkInlineScripts() : checkUnreadFiles();
    return std::move(plan_);
  }

private:
  template <typename... Args>
  void refuse(std::format_string<const Args&...> text, const Args&... args) {
    if (plan_.objection.empty())
      plan_.objection = formatted(text, args...);
  }
  std::string label(SourceRange range) const {
    const Sources& sources = names_.mod.store.sources;
    return formatted("{}:{}", sources[range.file].relativePath, sources.begin(range).line);
  }
  bool isUsed(const Symbol& symbol) const {
    return llvm::any_of(files_, [&](const ProjectFile* file) {
      return !llvm::all_of(language_.occurrencesOf(symbol, file->id), std::mem_fn(&Occurrence::declares));
    });
  }

  /// The game and its engine must not know the name.
  void checkOwner() {
    const games::Name name(name_);
    const std::vector<SourceRange> declared = language_.declarationsOf(symbol_);
    const auto isOfGame = [&](SourceRange place) { return names_.isOfGame(names_.fileOf(place.file)); };
    const bool runByEngine = symbol_.kind == Kind::Action &&
                             (knowledge_.profile.findAction(name_) || knowledge_.actions.contains(name) ||
                              (!knowledge_.fromGame && !isUsed(symbol_)));
    if (declared.empty() || symbol_.kind == Kind::Include || runByEngine || llvm::any_of(declared, isOfGame))
      return refuse("`{}` is not a name that this project gives", name_);
    if (!isLocal_ && knowledge_.identifiers.contains(name))
      return refuse("the game's own files have the word `{}`, and may mean this one", name_);
    if (symbol_.kind == Kind::Key)
      checkMadeOfOther();
    if (symbol_.kind != Kind::Text)
      return;
    const std::optional<Symbol> key = keyInside(name_);
    if (key && (key->name == name_ || llvm::is_contained(names_.impliedTexts(*key), name_)))
      refuse("the game finds this text by `{}` of {}; rename that, and its texts go with it", key->name,
             key->owner);
    else if (!isUsed(symbol_))
      refuse("nothing names the text `{}`, so the game may put its key together", name_);
  }

  /// The engine makes up the names of some modifiers and sprites, though a mod has to define them.
  void checkMadeOfOther() {
    const std::optional<Symbol> inner = keyInside(name_, /*orWhole=*/false);
    const bool isSprite =
        names_.fileOf(language_.declarationsOf(symbol_).front().file).content == Content::Interface;
    if (inner && (isSprite ? !isUsed(symbol_) : definesModifiers()))
      refuse("the game may make this name of `{}` of {}", inner->name, inner->owner);
  }

  bool definesModifiers() const {
    return llvm::any_of(knowledge_.terms, [&](const auto& term) {
      return term.second->modifier &&
             llvm::any_of(knowledge_.defined.lookup(term.first), [&](const auto& defined) {
               return knowledge_.kinds[defined.kind].folder == symbol_.owner;
             });
    });
  }

  /// Whether the game adds this ending to the keys of some folder.
  bool isUsualEnding(llvm::StringRef ending) const {
    return ending.empty() || llvm::any_of(knowledge_.kinds, [&](const games::Kind& kind) {
             return llvm::is_contained(llvm::make_second_range(kind.impliedTexts), ending);
           });
  }

  /// The longest key of a folder that is a piece of the word.
  std::optional<Symbol> keyInside(llvm::StringRef word, bool orWhole = true) const {
    std::vector<size_t> cuts{llvm::StringRef::npos};
    for (size_t at = 0; at <= word.size(); ++at)
      if (at == word.size() || word[at] == '_' || word[at] == '.')
        cuts.push_back(at);
    std::optional<Symbol> longest;
    for (size_t first = 0; first < cuts.size(); ++first)
      for (const size_t end : llvm::ArrayRef(cuts).drop_front(first + 1))
        for (Symbol& found : names_.definedAs(word.slice(cuts[first] + 1, end), {}))
          if (found.kind == Kind::Key && (orWhole || found.name != word) &&
              (!longest || found.name.size() > longest->name.size()))
            longest = std::move(found);
    return longest;
  }

  /// The game finds texts such as `X`, `X_desc` and `trait_X` by the key X, so they must go with it.
  void addTexts() {
    std::set<llvm::StringRef> keys;
    for (const ProjectFile* file : files_)
      if (const SyntaxTree& tree = names_.treeOf(file->id); file->content == Content::Text)
        for (const SyntaxNode& text : tree.root().children())
          if (findPiece(tree.key(text), name_) != llvm::StringRef::npos)
            keys.insert(tree.key(text));
    const std::vector<std::string> implied = names_.impliedTexts(symbol_);
    for (const llvm::StringRef key : keys) {
      const Symbol text{Kind::Text, key.str()};
      const size_t at = findPiece(key, name_);
      const llvm::StringRef ending = key.substr(at + name_.size());
      const bool looksImplied =
          llvm::StringRef(symbol_.owner).contains(key.take_front(at).rtrim('_')) && ending.count('_') <= 1;
      const bool mayBeImplied = llvm::is_contained(implied, key) || (looksImplied && isUsualEnding(ending));
      if (keyInside(key).value_or(symbol_).name.size() > name_.size() || (!mayBeImplied && isUsed(text)))
        continue;
      if (!looksImplied && !llvm::is_contained(implied, key))
        refuse("nothing names the text `{}`, so the game may find it by `{}`", key, name_);
      else if (llvm::count_if(names_.definedAs(name_, {}),
                              [](const Symbol& other) { return other.kind == Kind::Key; }) > 1)
        refuse("several folders define `{}`, and the text `{}` may be for any of them", name_, key);
      plan_.companions.push_back({text, at});
    }
  }

  void checkSpellings(const ProjectFile& file) {
    std::map<llvm::StringRef, std::vector<Use>> byWord;
    const auto usesAt = [&](llvm::StringRef word) {
      const auto [uses, isNew] = byWord.try_emplace(word);
      if (isNew)
        uses->second = uses_.usesOfWord(file.id, word, word == name_ ? &symbol_ : nullptr);
      return std::ranges::equal_range(uses->second, names_.treeOf(file.id).rangeOf(word), {}, &Use::range);
    };
    forEachSpelling(
        file, names_.treeOf(file.id), name_,
        [&](const Spelling& spelling) {
          const llvm::StringRef word = names_.text(spelling.range);
          if (uses_.isPartOfLonger(spelling)) {
            if (symbol_.kind == Kind::Key && file.content != Content::Text &&
                findPiece(spelling.identifier, name_) != llvm::StringRef::npos)
              checkLonger(spelling);
          } else if (uses_.fits(symbol_, spelling)) {
            const auto uses = usesAt(word);
            if (uses.empty() && (word == name_ || spelling.stands != Stands::InCode))
              refuse("`{}` at {} may or may not be this {}", word, label(spelling.range),
                     language_.nounOf(symbol_));
            for (const Use& use : uses)
              checkUse(use, spelling);
          }
        },
        /*inAnyCase=*/symbol_.kind != Kind::Text);
  }

  void checkUse(const Use& use, const Spelling& spelling) {
    const std::string place = label(use.range);
    const bool isIt = use.symbol.kind == symbol_.kind && use.symbol.owner == symbol_.owner;
    if (use.basis == Use::Basis::Doubt)
      refuse("several things are called `{}`, and at {} it may be any of them", name_, place);
    else if (isIt && use.basis == Use::Basis::Shared)
      refuse("the call at {} makes other names of `{}` as well", place, name_);
    else if (isIt && use.symbol.name != name_)
      refuse("it is written `{}` at {}", use.symbol.name, place);
    else if (isIt ? use.basis == Use::Basis::Spelling && !isSafeGuess(spelling)
                  : mayBeMistaken(use, spelling))
      refuse("`{}` at {} may or may not be this {}", name_, place, language_.nounOf(symbol_));
  }

  /// Whether the word can be taken for this symbol because nothing else that is loaded is called so.
  bool isSafeGuess(const Spelling& spelling) const {
    const SyntaxTree& tree = names_.treeOf(spelling.range.file);
    // A widget's or a sprite's own name is defined by nothing else.
    if (spelling.stands == Stands::InInterface)
      return !llvm::StringRef(tree.key(*spelling.node)).equals_insensitive("name");
    if (spelling.stands != Stands::InKey && spelling.stands != Stands::InValue)
      return true;
    if (symbol_.kind == Kind::Condition || symbol_.kind == Kind::Effect)
      return spelling.stands == Stands::InKey || knowledge_.fromGame;
    // The game that is not loaded has plain words of its own, and mods name their variables after its keys.
    return knowledge_.fromGame ||
           (symbol_.kind != Kind::Variable && name_.find_first_of("_.") != llvm::StringRef::npos);
  }

  /// What learning takes for a definition inside another may be a use. A set name that is only read may be
  /// one that the profile puts in the wrong sort.
  bool mayBeMistaken(const Use& other, const Spelling& spelling) {
    if (other.symbol.kind == Kind::Key)
      return other.declares && &blockRound(names_.treeOf(other.range.file), spelling.node->keyBegin) !=
                                   &names_.treeOf(other.range.file).root();
    if (other.symbol.kind != Kind::Variable || symbol_.kind != Kind::Variable || !spelling.prefix.empty())
      return false;
    return language_.declarationsOf(other.symbol).empty();
  }

  /// Games make modifiers, triggers and the names of icons out of their keys.
  void checkLonger(const Spelling& spelling) {
    const llvm::StringRef word = spelling.identifier;
    if (word.size() == name_.size() || knowledge_.identifiers.contains(games::Name(word)) ||
        spelling.stands == Stands::AsConstant)
      return;
    const auto [known, isNew] = longerWords_.try_emplace(word);
    if (isNew) {
      const std::vector<Symbol> named = names_.allNamed(spelling.dotted, spelling.range.file);
      // A modifier has a text and a type of its own, and a sprite that nothing names is found by the engine.
      const bool isModifier = knowledge_.term(games::Name(word)).modifier ||
                              (spelling.stands == Stands::InKey && spelling.node->isScalar() &&
                               games::isNumeric(names_.treeOf(spelling.range.file).value(*spelling.node)));
      known->second = !named.empty() && !isModifier &&
                      (names_.fileOf(spelling.range.file).content != Content::Interface ||
                       named.front().kind != Kind::Key || isUsed(named.front()));
    }
    if (!known->second &&
        (keyInside(word).value_or(symbol_).name.size() <= name_.size() || keyInside(word)->name == word))
      refuse("the game may make `{}` at {} of this name", word, label(spelling.range));
  }

  void checkPieces(const ProjectFile& file) {
    if (const std::optional<SourceRange> place = uses_.placeThatBuilds(file.id, name_))
      return refuse("`{}` is put together from arguments at {}", name_, label(*place));
    // `Concatenate('toll_', ...)`, `toll_[WHAT]` and `@toll_$WHAT$` are filled in where bsm cannot follow.
    constexpr size_t kLeastLetters = 4;
    const llvm::StringRef text = names_.treeOf(file.id).text;
    for (size_t cut = name_.find_first_of("_.", kLeastLetters - 1); cut < name_.size() - 1;
         cut = name_.find_first_of("_.", cut + 1))
      forEachSpelling(file, names_.treeOf(file.id), name_.take_front(cut + 1), [&](const Spelling& start) {
        const llvm::StringRef rest = text.substr(start.range.end);
        const bool isOpen = symbol_.kind == Kind::Constant
                                ? start.stands == Stands::AsConstant && rest.starts_with("$")
                                : rest.starts_with("'") || rest.starts_with("[");
        if (isOpen && start.identifier.data() == text.data() + start.range.begin)
          refuse("`{}` may be put together at {}", name_, label(start.range));
      });
  }

  /// An inline script sees the constants and rules of the file that it is put in.
  void checkInlineScripts() {
    for (const ProjectFile& file : names_.mod.project.files)
      if (file.content == Content::Include && names_.mod.store.path(file.id) != symbol_.owner)
        forEachSpelling(file, names_.treeOf(file.id), name_, [&](const Spelling& spelling) {
          if (!uses_.isPartOfLonger(spelling) && uses_.fits(symbol_, spelling) &&
              names_.constant(name_, file.id).owner.empty())
            refuse("the inline script at {} has `{}` too", label(spelling.range), name_);
        });
  }

  /// A game finds an icon by its key, and reads more kinds of file than bsm does.
  void checkUnreadFiles() {
    namespace fs = llvm::sys::fs;
    for (const Package& package : names_.mod.project.packages) {
      std::error_code error;
      for (fs::recursive_directory_iterator entry(package.root, error, /*follow_symlinks=*/false), end;
           !package.base && !error && entry != end; entry.increment(error)) {
        const llvm::StringRef name = llvm::sys::path::filename(entry->path());
        if (name.starts_with("."))
          entry.no_push();
        else if (entry.level() > 0 && entry->type() == fs::file_type::regular_file &&
                 !names_.mod.store.find(absolutePath(entry->path())))
          checkUnreadFile(entry->path(), name);
      }
    }
  }

  void checkUnreadFile(const std::string& path, llvm::StringRef name) {
    const auto [stem, extension] = name.rsplit('.');
    const auto spellsFile = [&](const ProjectFile* file) {
      return llvm::StringRef(names_.treeOf(file->id).text).contains(name);
    };
    if (symbol_.kind == Kind::Key && stem.equals_insensitive(name_) && llvm::none_of(files_, spellsFile))
      return refuse("the game may find {} by this name", displayPath(path));
    if (!llvm::is_contained({"txt", "yml", "gui", "gfx", "asset", "csv"}, extension.lower()))
      return;
    const std::unique_ptr<llvm::MemoryBuffer> text = readFile(path, kMaxFileBytes);
    if (text && hasWholeWord(text->getBuffer(), name_))
      refuse("`{}` is also in {}, which bsm does not read", name_, displayPath(path));
  }

  Language& language_;
  ModNames& names_;
  const games::Knowledge& knowledge_;
  UseFinder& uses_;
  const Symbol& symbol_;
  llvm::StringRef name_;
  bool isLocal_;
  /// The mods' files that can have the name.
  std::vector<const ProjectFile*> files_;
  /// Whether each is a name in its own right.
  llvm::StringMap<bool> longerWords_;
  Renaming plan_;
};

} // namespace

Renaming ModLanguage::planRenaming(const Symbol& symbol) {
  return RenamePlanner(*this, names_, uses_, symbol).plan();
}

std::string ModLanguage::objectionToName(const Symbol& symbol, const std::string& name) {
  const llvm::StringRef word = name;
  const auto isAllowed = [&](char c) {
    return games::isNameLetter(c) ||
           (llvm::StringRef(".-").contains(c) &&
            (symbol.kind == Symbol::Kind::Text || llvm::is_contained(symbol.name, c)));
  };
  if (!llvm::all_of(word, isAllowed) || parseFlag(word))
    return formatted("`{}` is not a name", name);
  if (std::string objection = Language::objectionToName(symbol, name); !objection.empty())
    return objection;
  // The number after an event's namespace is what the game knows it by.
  if (const auto [space, number] = llvm::StringRef(symbol.name).rsplit('.');
      symbol.kind == Symbol::Kind::Event && games::isNumeric(number))
    if (const auto [newSpace, newNumber] = word.rsplit('.');
        newSpace != space || !games::isNumeric(newNumber))
      return formatted("the id of this event must be `{}.` and a number", space);
  if (symbol.kind == Symbol::Kind::Constant)
    return {};
  // A place that is understood by its spelling would not be any more.
  const games::Name hash(word);
  if (names_.knowledge.terms.contains(hash) || names_.knowledge.identifiers.contains(hash) ||
      names_.index.timesWritten(hash) > 0 || !names_.allNamed(word, {}).empty())
    return formatted("the game or the mod already has the word `{}`", name);
  return {};
}

} // namespace bsm::ide
