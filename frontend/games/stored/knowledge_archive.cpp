#include "frontend/games/stored/knowledge_archive.h"

namespace bsm::games {
namespace {

template <typename T>
using Spelling = std::pair<T, std::string_view>;

constexpr Spelling<Holds> kHoldsSpellings[] = {{Holds::Triggers, "triggers"},
                                               {Holds::Value, "value"},
                                               {Holds::Effects, "effects"},
                                               {Holds::Modifiers, "modifiers"},
                                               {Holds::Data, "data"}};
constexpr Spelling<Shape::Sort> kSortSpellings[] = {{Shape::Sort::Definition, "definition"},
                                                    {Shape::Sort::Arguments, "arguments"},
                                                    {Shape::Sort::Control, "control"},
                                                    {Shape::Sort::Plain, "plain"},
                                                    {Shape::Sort::Guessed, "guessed"}};
constexpr Spelling<Values::Are> kAreSpellings[] = {{Values::Are::Free, "free"},
                                                   {Values::Are::Names, "names"},
                                                   {Values::Are::Texts, "texts"},
                                                   {Values::Are::Files, "files"},
                                                   {Values::Are::Choices, "choices"}};
constexpr Spelling<Key * Term::*> kRoleSpellings[] = {
    {nullptr, "field"},        {&Term::trigger, "trigger"},
    {&Term::effect, "effect"}, {&Term::modifier, "modifier"},
    {&Term::link, "link"},     {&Term::prefix, "prefix"}};

struct StoredKnowledge {
  Knowledge& knowledge;
  llvm::ArrayRef<FileId> files;
};

/// Things that are referred to by their place in a list, counted from 1, with 0 for none.
template <typename T>
struct Numbered {
  std::vector<T> all{T()};
  llvm::DenseMap<T, size_t> numbers;

  void add(T thing) {
    if (thing)
      numbers[thing] = all.size();
    all.push_back(thing);
  }
};

/// Both reads and writes. When it writes, each assignment gives a member the value that it has.
template <typename Archive>
class KnowledgeTransfer {
public:
  KnowledgeTransfer(Archive& archive, const StoredKnowledge& stored)
      : archive_(archive), knowledge_(stored.knowledge) {
    for (const FileId file : stored.files)
      files_.add(file);
  }

  void run() && {
    scopeNames();
    each(knowledge_.kinds, [&](Kind& kind) { archive_(kind.folder, kind.count, kind.impliedTexts); });
    listShapes();
    listKeys();
    for (Shape* shape : llvm::drop_begin(shapes_.all))
      contents(*shape);
    for (Key* key : llvm::drop_begin(keys_.all))
      contents(*key);
    folders();
    names(knowledge_.identifiers);
    names(knowledge_.syllables);
    byName(knowledge_.defined, [&](auto& places) {
      each(places, [&](Knowledge::Defined& defined) {
        kind(defined.kind);
        require(static_cast<bool>(defined.kind));
        reference(defined.file, files_);
      });
      if constexpr (kReads)
        llvm::erase_if(places, [](const Knowledge::Defined& defined) { return !defined.file; });
    });
    each(knowledge_.patterns, [&](Pattern& pattern) { archive_(pattern.text, pattern.owner.hash); });
    outlined();
  }

private:
  static constexpr bool kReads = std::is_same_v<Archive, ArchiveReader>;

  void scopeNames() {
    std::vector<std::string> names = knowledge_.scopeKinds.names().vec();
    archive_(names);
    for (const std::string& name : names)
      scopeKinds_.push_back(knowledge_.scopeKinds.find(name));
  }

  /// The shapes that serve everywhere are there already, and are found by their family.
  void listShapes() {
    const std::map<std::string, llvm::ArrayRef<Shape*>> families{{"plain", knowledge_.plain},
                                                                 {"iterators", knowledge_.iterators},
                                                                 {"cases", knowledge_.cases},
                                                                 {"guessed", knowledge_.guessed}};
    const size_t count = archive_.length(knowledge_.shapes.size());
    for (size_t at = 0; at < count; ++at) {
      Shape read;
      Shape* shape = kReads ? &read : &knowledge_.shapes[at];
      std::string family;
      for (const auto& [name, members] : families)
        if (llvm::is_contained(members, shape))
          family = name;
      archive_(family, shape->label);
      spelt(shape->sort, kSortSpellings);
      spelt(shape->holds, kHoldsSpellings);
      if (const auto members = families.find(family); members != families.end()) {
        require(static_cast<size_t>(shape->holds) < members->second.size());
        shape = of(members->second, shape->holds);
      } else if (kReads) {
        shape = knowledge_.addShape(read.sort, read.holds, read.label);
      }
      shapes_.add(shape);
    }
  }

  /// So are the keys of the profile and the logs, which are found by their word and role.
  void listKeys() {
    const size_t count = archive_.length(knowledge_.keys.size());
    for (size_t at = 0; at < count; ++at) {
      Key* key = kReads ? nullptr : &knowledge_.keys[at];
      std::string name = key ? key->name : "";
      Key* Term::* role = nullptr;
      for (const auto& [candidate, spelling] : kRoleSpellings)
        if (key && candidate && knowledge_.term(Name(name)).*candidate == key)
          role = candidate;
      archive_(name);
      spelt(role, kRoleSpellings);
      Key*& place = role ? knowledge_.addTerm(name).*role : key;
      keys_.add(place ? place : place = knowledge_.addKey(name));
    }
  }

  void contents(Shape& shape) {
    auto novelty = std::bit_cast<uint64_t>(shape.novelty);
    archive_(shape.blocks, shape.files.count, novelty);
    shape.novelty = std::bit_cast<double>(novelty);
    reference(shape.others, keys_);
    std::vector<Key*> fields(shape.keys.values().begin(), shape.keys.values().end());
    std::ranges::sort(fields, {}, &Key::name);
    each(fields, [&](Key*& field) {
      reference(field, keys_);
      require(field != nullptr);
      shape.keys[Name(field->name)] = field;
    });
  }

  void contents(Key& key) {
    key.scopes |= scopes(key.scopes);
    if (const Scopes targets = scopes(key.targets); key.targets.all())
      key.targets = targets;
    std::vector<Name> words = key.describedWith;
    each(words, [&](Name& word) { archive_(word.hash); });
    if (key.describedWith.empty())
      key.describedWith = std::move(words);
    archive_(key.uses, key.holders.count, key.files.count);
    reference(key.shape, shapes_);
    contents(key.values);
    contents(key.names);
    kind(key.defines);
  }

  void contents(Values& values) {
    archive_(values.numbers, values.flags, values.paths, values.words, values.differentWords,
             values.alsoTexts, values.exceptions);
    spelt(values.are, kAreSpellings);
    each(values.kinds, [&](KindId& id) {
      kind(id);
      require(static_cast<bool>(id));
    });
    require(values.are != Values::Are::Names || !values.kinds.empty());
  }

  void folders() {
    std::vector<std::string> paths(knowledge_.folders.keys().begin(), knowledge_.folders.keys().end());
    std::ranges::sort(paths);
    each(paths, [&](std::string& path) {
      archive_(path);
      Folder& folder = knowledge_.folders.try_emplace(path, Folder{path}).first->second;
      reference(folder.shape, shapes_);
      require(folder.shape != nullptr);
    });
  }

  void outlined() {
    std::vector<FileId> files;
    llvm::copy_if(llvm::drop_begin(files_.all), std::back_inserter(files),
                  [&](FileId file) { return file && knowledge_.outlined.contains(file); });
    each(files, [&](FileId& file) {
      reference(file, files_);
      Knowledge::Outlined unloaded;
      Knowledge::Outlined& known = file ? knowledge_.outlined[file] : unloaded;
      sorted(known.texts);
      byName(known.rules, [&](Knowledge::OutlinedRule& rule) {
        rule.scopes = scopes(rule.scopes);
        archive_(rule.because, rule.scans);
      });
    });
  }

  /// The kinds that it has or, for one such as "any but a state", those that it lacks.
  Scopes scopes(Scopes written) {
    bool lacks = written[written.size() - 1];
    std::vector<size_t> listed;
    for (size_t bit = 0; !kReads && bit < scopeKinds_.size(); ++bit)
      if (written[bit] != lacks)
        listed.push_back(bit);
    archive_(lacks, listed);
    Scopes read;
    for (const size_t bit : listed) {
      require(bit < scopeKinds_.size());
      // A kind that is no longer known may be any.
      read |= scopeKinds_[bit].any() || lacks ? scopeKinds_[bit] : kAnyScope;
    }
    return lacks ? ~read : read;
  }

  void names(NameSet& set) {
    std::vector<Name> list = kReads ? std::vector<Name>() : std::vector(set.begin(), set.end());
    sorted(list);
    set.reserve(set.size() + list.size());
    set.insert_range(list);
  }

  template <typename T>
  void byName(NameMap<T>& map, auto transferValue) {
    std::vector<Name> list(map.keys().begin(), map.keys().end());
    sorted(list);
    map.reserve(list.size());
    for (const Name name : list)
      transferValue(map[name]);
  }

  /// Each as its step from the last, which is shorter.
  void sorted(std::vector<Name>& list) {
    std::ranges::sort(list);
    uint64_t last = 0;
    each(list, [&](Name& name) {
      uint64_t step = name.hash - last;
      archive_(step);
      name.hash = last += step;
      require(name.hash >> 63 == 0);
    });
  }

  void kind(KindId& id) {
    archive_(id);
    require(!id || id.index < knowledge_.kinds.size());
  }

  template <typename T>
  void reference(T& thing, const Numbered<T>& among) {
    size_t number = kReads ? 0 : among.numbers.lookup(thing);
    archive_(number);
    require(number < among.all.size());
    if constexpr (kReads)
      thing = among.all[number];
  }

  template <typename T, size_t Size>
  void spelt(T& value, const Spelling<T> (&spellings)[Size]) {
    std::string word(kReads ? "" : std::ranges::find(spellings, value, &Spelling<T>::first)->second);
    archive_(word);
    const Spelling<T>* found = std::ranges::find(spellings, std::string_view(word), &Spelling<T>::second);
    require(found != std::end(spellings));
    value = found->first;
  }

  void each(auto& items, auto transferItem) {
    items.resize(archive_.length(items.size()));
    for (auto& item : items)
      transferItem(item);
  }

  void require([[maybe_unused]] bool holds) const {
    if constexpr (kReads)
      if (!holds)
        archive_.fail();
  }

  Archive& archive_;
  Knowledge& knowledge_;
  /// What each kind of scope of the file is here; none if it is not known.
  std::vector<Scopes> scopeKinds_;
  Numbered<FileId> files_;
  Numbered<Shape*> shapes_;
  Numbered<Key*> keys_;
};

void transfer(auto& archive, StoredKnowledge& stored) { KnowledgeTransfer(archive, stored).run(); }

} // namespace

NamesSection storeKnowledge(const Knowledge& knowledge, llvm::ArrayRef<FileId> files) {
  NamesSection section;
  section.write(StoredKnowledge{const_cast<Knowledge&>(knowledge), files});
  return section;
}

std::unique_ptr<Knowledge> restoreKnowledge(const NamesSection& section, const Profile& profile,
                                            llvm::ArrayRef<FileId> files) {
  auto knowledge = std::make_unique<Knowledge>(profile);
  knowledge->fromGame = true;
  section.read(StoredKnowledge{*knowledge, files});
  return knowledge;
}

void addTextKeys(const SyntaxTree& texts, Knowledge& knowledge) {
  std::vector<Name> keys;
  for (const SyntaxNode& text : texts.root().children())
    keys.emplace_back(texts.key(text));
  if (!keys.empty())
    knowledge.outlined[texts.file].texts = std::move(keys);
}

} // namespace bsm::games
