#include "frontend/games/names/name_index.h"

#include "support/parallel.h"

#include <llvm/ADT/Hashing.h>
#include <llvm/Support/xxhash.h>

#include <atomic>
#include <bit>

namespace bsm::games {
namespace {

bool isIndexed(const ProjectFile& file, const Project& project) {
  return !file.hidden && file.content != Content::Ignored && file.path().contains('/') &&
         !file.path().starts_with(".") && !project.packages[file.package].isGame;
}

/// A name with no identifier in it may be used anywhere.
bool dependsOnAny(const FileNames& names, const NameSet& heads) {
  return llvm::any_of(heads, [&](Name head) { return head == Name() || names.dependsOn(head); });
}

void change(NameMap<uint32_t>& counts, Name name, int64_t by) {
  uint32_t& count = counts[name];
  count += by;
  if (count == 0)
    counts.erase(name);
}

/// A base is seldom edited, so its text is not worth hashing at each key.
uint64_t versionOf(const Declaration& rule, const Mod& mod) {
  if (mod.project.packages[mod.store.sources[rule.file].package].base)
    return llvm::hash_combine(mod.store[rule.file].revision, rule.node->valueBegin);
  return llvm::xxh3_64bits(mod.store.sources.text({rule.file, rule.node->valueBegin, rule.node->valueEnd}));
}

uint64_t newStamp() {
  static std::atomic<uint64_t> stamps = 0;
  return ++stamps;
}

} // namespace

void NameIndex::update(const Mod& mod) {
  const std::vector<ProjectFile>& all = mod.project.files;
  const bool first = files.empty();
  if (first)
    addGame(mod);
  contests.update(mod);
  // Any file may put in an inline script or a shared constant.
  uint64_t shared = 0;
  for (const ProjectFile& file : all)
    if (SharedText::comesFrom(file, *mod.project.profile))
      shared = std::max(shared, mod.store[file.id].revision);
  const bool allStale = std::exchange(sharedRevision_, shared) != shared;
  bool cameOrWent = false;
  NameSet changed = changedRules(mod, cameOrWent);
  const NameMap<Scopes> firedBefore = std::exchange(firedScopes_, mod.firedScopes);
  for (const NameMap<Scopes>* fired : {&firedBefore, &mod.firedScopes})
    for (const Name action : fired->keys())
      if (!first && firedBefore.lookup(action) != mod.firedScopes.lookup(action))
        changed.insert(action);

  std::vector<size_t> stale;
  for (const auto [at, file] : llvm::enumerate(all))
    if (const uint64_t revision = mod.store[file.id].revision;
        isIndexed(file, mod.project) && (std::exchange(files[at].revision, revision) != revision ||
                                         allStale || dependsOnAny(files[at].names, changed)))
      stale.push_back(at);
  NameMap<int64_t> changes;
  for (const size_t at : stale)
    add(files[at].names, -1, changes);
  forEachInParallel(stale.size(),
                    [&](size_t at) { files[stale[at]].names = findNames(mod, all[stale[at]]); });
  for (const size_t at : stale) {
    add(files[at].names, 1, changes);
    files[at].stamp = newStamp();
  }

  llvm::DenseSet<DefinitionId> called;
  for (const File& file : files)
    called.insert_range(file.names.callees);
  findOpenPatterns(mod, called);
  for (const DefinitionId id : signatures.update(mod, {called.begin(), called.end()}, cameOrWent || allStale))
    changed.insert(headOf(mod.definitions[id].name));
  if (first)
    return;
  for (const auto& [head, sum] : changes)
    if (sum != 0)
      changed.insert(head);
  for (File& file : files)
    if (dependsOnAny(file.names, changed))
      file.stamp = newStamp();
}

void NameIndex::addGame(const Mod& mod) {
  const std::vector<std::string>& languages = mod.project.lint.languages;
  knowledge_ = &mod.knowledge;
  languages_ = std::min<size_t>(languages.size(), 32);
  files.resize(mod.project.files.size());
  for (const Name name : mod.knowledge.identifiers)
    seen_.add(fingerprintOf(name));
  if (mod.knowledge.fromGame)
    for (const Name name : mod.knowledge.defined.keys())
      seen_.add(fingerprintOf(name));
  size_t outlinedTexts = 0;
  for (const Knowledge::Outlined& file : mod.knowledge.outlined.values())
    outlinedTexts += file.texts.size();
  gameTexts_.reserve(outlinedTexts);
  for (const ProjectFile& file : mod.project.files) {
    const size_t language = std::ranges::find(languages, std::string_view(file.language)) - languages.begin();
    if (file.hidden) {
      hidden_.insert(file.id);
    } else if (file.content == Content::Text && mod.project.packages[file.package].isGame &&
               language < languages_) {
      const SyntaxTree& tree = mod.store[file.id].tree;
      for (const SyntaxNode& text : tree.root().children())
        gameTexts_[Name(tree.key(text))] |= 1U << language;
      if (const auto outlined = mod.knowledge.outlined.find(file.id);
          outlined != mod.knowledge.outlined.end())
        for (const Name key : outlined->second.texts)
          gameTexts_[key] |= 1U << language;
    }
  }
}

/// The heads of the definitions that have come or gone, and of those with parameters whose text has changed.
NameSet NameIndex::changedRules(const Mod& mod, bool& cameOrWent) {
  NameSet heads;
  const bool first = rules_.empty();
  rules_.resize(mod.definitions.size());
  for (const auto [at, known] : llvm::enumerate(rules_)) {
    const Definition& definition = mod.definitions[DefinitionId(at)];
    uint64_t hash = definition.parts.empty() ? 0 : Name(definition.declaration().scope).hash | 1U;
    for (const Declaration* part : definition.parts)
      if (part->hasParameters && isNamedRule(definition.content))
        hash += versionOf(*part, mod);
    cameOrWent |= isNamedRule(definition.content) && (known == 0) != (hash == 0);
    if (std::exchange(known, hash) != hash && !first)
      heads.insert(headOf(definition.name));
  }
  return heads;
}

/// `changes` sums what is added and taken away, by head, so that only a real change is left.
void NameIndex::add(const FileNames& names, int sign, NameMap<int64_t>& changes) {
  for (const Mention& mention : names.mentions) {
    if (mention.is == Mention::Is::Read) {
      change(reads_, mention.name, sign);
      continue;
    }
    auto& known = mentions[mention.name];
    if (sign > 0) {
      seen_.add(fingerprintOf(mention.name));
      known.push_back(mention);
    } else {
      *llvm::find_if(known, [&](const Mention& other) {
        return other.range == mention.range && other.is == mention.is && other.kind == mention.kind;
      }) = known.back();
      known.pop_back();
      if (known.empty())
        mentions.erase(mention.name);
    }
    changes[mention.head] +=
        sign *
        int64_t{static_cast<uint32_t>(llvm::hash_combine(mention.name.hash, mention.is, mention.kind.index))};
  }
  for (const auto& [name, times] : names.words) {
    seen_.add(fingerprintOf(name));
    change(words_, name, int64_t{sign} * times);
  }
  for (const Name syllable : names.syllables)
    change(syllables_, syllable, sign);
  for (const auto& [name, made] : names.reached)
    if (made)
      change(made_, name, sign);
}

/// A short pattern stands for its words only where the calls do not tell them all.
void NameIndex::findOpenPatterns(const Mod& mod, const llvm::DenseSet<DefinitionId>& called) {
  NameSet known;
  if (llvm::all_of(files, [](const File& file) { return file.names.complete; }))
    for (const DefinitionId id : called)
      if (const llvm::StringRef name = mod.definitions[id].name;
          !knowledge_->identifiers.contains(Name(name)))
        known.insert(Name(name));
  openPatterns_.clear();
  llvm::append_range(openPatterns_, llvm::make_pointer_range(knowledge_->patterns));
  for (const File& file : files)
    for (const Pattern& pattern : file.names.patterns)
      if (pattern.isSpecific() || !known.contains(pattern.owner))
        openPatterns_.push_back(&pattern);
}

bool NameIndex::defines(Name name, llvm::ArrayRef<KindId> kinds) const {
  if (!mayHave(name))
    return false;
  const auto fits = [&](KindId kind) { return kinds.empty() || llvm::is_contained(kinds, kind); };
  const auto& ofGame = knowledge_->defined;
  if (const auto game = knowledge_->fromGame ? ofGame.find(name) : ofGame.end(); game != ofGame.end())
    for (const Knowledge::Defined& defined : game->second)
      if (fits(defined.kind) && !hidden_.contains(defined.file))
        return true;
  return llvm::any_of(mentionsOf(name), [&](const Mention& mention) {
    return mention.is == Mention::Is::Definition && (!mention.kind || fits(mention.kind));
  });
}

llvm::ArrayRef<Mention> NameIndex::mentionsOf(Name name) const {
  const auto found = mayHave(name) ? mentions.find(name) : mentions.end();
  return found == mentions.end() ? llvm::ArrayRef<Mention>() : found->second;
}

std::optional<size_t> NameIndex::languageWithout(Name key) const {
  uint64_t found = gameTexts_.lookup(key);
  for (const Mention& mention : mentionsOf(key))
    found |=
        mention.is == Mention::Is::Text && mention.kind.index < languages_ ? 1U << mention.kind.index : 0;
  const size_t lacking = std::countr_one(found);
  return lacking < languages_ ? std::optional(lacking) : std::nullopt;
}

size_t NameIndex::count(Name name, Mention::Is is) const {
  if (is == Mention::Is::Read)
    return reads_.lookup(name);
  return std::ranges::count(mentionsOf(name), is, &Mention::is);
}

bool NameIndex::isMade(llvm::StringRef word) const {
  // The largest mods have a few thousand.
  constexpr size_t kMostPatterns = 20'000;
  return made_.contains(Name(word)) || openPatterns_.size() > kMostPatterns ||
         llvm::any_of(openPatterns_, [&](const Pattern* pattern) { return pattern->matches(word); });
}

} // namespace bsm::games
