// Blocks that stand at one place are gathered before anything is said of them. Their words then vote on a
// role, their keys are sorted into fields and names, and the blocks inside are gathered in their turn:
//
//   common/laws     law_a = { can_enact = { is_ai = yes } }   law_b = { can_enact = { gold > 5 } }
//   first round     `law_a` and `law_b` stand once each, so they are names, and share a shape
//   second, third   that shape has the key `can_enact`, whose blocks hold triggers

#include "frontend/games/learn/lessons.h"
#include "frontend/games/resolve/role_vote.h"

#include <llvm/ADT/MapVector.h>

namespace bsm::games {
namespace {

using Is = Meaning::Is;
using Sort = Shape::Sort;

struct FilePlace : Place {
  const Folder* folder;
};

struct Block {
  Entry entry;
  const FilePlace* place;
  /// Of its entries.
  unsigned depth;
};

struct Gathered {
  Sort sort;
  std::vector<Block> blocks;
};

/// The folder that holds one kind of definition. A file that stands alone near the root is such a folder.
llvm::StringRef folderPathOf(const ProjectFile& file) {
  if (file.nameBegin > file.rootSize)
    return file.path().take_front(file.nameBegin - file.rootSize - 1);
  if (file.content == Content::Interface)
    return file.path().split('/').first;
  return file.path().count('/') < 2 ? file.path() : file.path().rsplit('/').first;
}

class ShapeLearner {
public:
  ShapeLearner(const Lessons& lessons, Knowledge& knowledge)
      : lessons_(lessons), knowledge_(knowledge), expander_(lessons.shared) {}

  void learn() && {
    llvm::MapVector<Folder*, std::vector<Block>> files;
    for (const auto& [file, parsed] : lessons_.scripts) {
      const std::string path = folderPathOf(*file).lower();
      Folder& folder = knowledge_.folders.try_emplace(path, Folder{path}).first->second;
      const FilePlace& place = places_.emplace_back(
          FilePlace{{&knowledge_, &lessons_.callees, file->id, file->content, file->polled}, &folder});
      files[&folder].push_back({expander_.read(*parsed, parsed->tree.root()), &place, 0});
      if (file->content == Content::Other || file->content == Content::Polled)
        for (const SyntaxNode& node : parsed->tree.root().children())
          homes_.try_emplace(Name(withoutOverride(parsed->tree.key(node), knowledge_.profile)), &folder);
    }
    // The folders whose roles are known teach the triggers and effects that the others are recognised by.
    for (const bool known : {true, false}) {
      for (auto& [folder, blocks] : files)
        if ((blocks.front().place->content < Content::Polled) == known)
          learnFolder(*folder, blocks);
      learnGathered(Sort::Definition);
    }
    learnGathered(Sort::Arguments);
    for (Shape& shape : knowledge_.shapes)
      shape.novelty =
          (1.0 + llvm::count_if(shape.keys, [](const auto& key) { return key.second->files.count == 1; })) /
          (1.0 + shape.files.count);
  }

private:
  void learnFolder(Folder& folder, const std::vector<Block>& files) {
    Shape& shape = *(folder.shape = knowledge_.addShape(Sort::Definition, Holds::Data, folder.path));
    const Content content = files.front().place->content;
    if (content >= Content::Polled)
      partKeys(shape, files);
    if (!shape.others)
      shape.others = addOthers(shape, files.front());
    for (const Block& file : files)
      walk(file, shape, {});
  }

  /// A statement's arguments wait until the definitions have shown all the uses that they can.
  void learnGathered(Sort last) {
    for (bool any = true; any;) {
      any = false;
      for (auto& [key, gathered] : std::exchange(gathered_, {})) {
        if (!key->shape && gathered.sort > last) {
          llvm::append_range(gathered_.try_emplace(key, Gathered{gathered.sort}).first->second.blocks,
                             gathered.blocks);
          continue;
        }
        any = true;
        if (!key->shape)
          key->shape = decide(*key, gathered);
        for (const Block& block : gathered.blocks)
          walk(block, *key->shape, {});
      }
    }
  }

  Shape* decide(const Key& key, const Gathered& gathered) {
    constexpr size_t kMostVotes = 1000;
    const std::vector<Block>& blocks = gathered.blocks;
    RoleVote vote;
    for (size_t at = 0; at < blocks.size(); at += 1 + blocks.size() / kMostVotes)
      vote.count(expander_.children(blocks[at].entry), expander_, *blocks[at].place);
    // Whatever an event or an on_action holds, it is a definition.
    const bool isEntry = blocks.front().depth == 1 && blocks.front().place->content < Content::Polled;
    const Holds holds =
        isEntry ? Holds::Data
                : vote.result(/*ofArguments=*/gathered.sort == Sort::Arguments && !isConditions(key));
    if (holds == Holds::Value)
      return of(knowledge_.plain, holds);
    const bool named = key.name == "*" || key.name == "0" || key.name.empty();
    Shape* shape =
        knowledge_.addShape(gathered.sort, holds, named ? blocks.front().place->folder->path : key.name);
    if (holds == Holds::Data)
      partKeys(*shape, blocks);
    return shape;
  }

  bool isConditions(const Key& key) const {
    const Word* word = knowledge_.term(Name(key.name)).word;
    return word && word->keyword == Keyword::Conditions;
  }

  /// Gives the shape `others` if many of its keys are names, and then the keys that are none.
  void partKeys(Shape& shape, const std::vector<Block>& blocks) {
    struct Count {
      llvm::StringRef word;
      uint32_t uses = 0;
    };
    llvm::MapVector<Name, Count> counts;
    size_t uses = 0;
    for (const Block& block : blocks)
      for (const SyntaxNode& node : block.entry.node->children())
        if (const llvm::StringRef word = block.entry.tree().key(node);
            !word.empty() && !isNumeric(word) && !word.starts_with("@") && !word.contains('$')) {
          ++counts.try_emplace(Name(word), Count{word}).first->second.uses;
          ++uses;
        }
    size_t singles = 0;
    size_t paths = 0;
    llvm::MapVector<const Folder*, size_t> byHome;
    for (const auto& [name, count] : counts) {
      singles += count.uses == 1 ? 1 : 0;
      paths += count.word.contains(':') ? 1 : 0;
      if (const Folder* home = homes_.lookup(name); home && home != blocks.front().place->folder)
        ++byHome[home];
    }
    const auto most = std::ranges::max_element(byHome, {}, [](const auto& home) { return home.second; });
    const Folder* named = most != byHome.end() && most->second >= 3 && most->second >= 0.7 * counts.size()
                              ? most->first
                              : nullptr;
    const bool atTop = blocks.front().depth == 0;
    // In a few blocks, any key may stand just once.
    const bool chosen = singles >= (blocks.size() < 3 ? 12 : 5) && singles >= 0.15 * uses;
    if (!atTop && !chosen && !named && 2 * paths <= counts.size())
      return;
    shape.others = addOthers(shape, blocks.front());
    for (const auto& [name, count] : counts)
      if (count.uses >= std::max<size_t>(3, atTop || chosen ? counts.size() / 50 : 0) &&
          !count.word.contains(':') && (!named || homes_.lookup(name) != named))
        addField(shape, count.word, blocks.front());
  }

  Key* addOthers(const Shape& shape, const Block& block) {
    Key* others = knowledge_.addKey("*");
    if (shape.sort == Sort::Definition)
      others->defines = kindAt(*block.place, formatted("{}", block.depth));
    return others;
  }

  Key* addField(Shape& shape, llvm::StringRef name, const Block& block) {
    Key* key = shape.keys[Name(name)] = knowledge_.addKey(name);
    if (shape.sort == Sort::Definition && knowledge_.term(Name(name)).is(Dialect::Trait::IdKey))
      key->defines = kindAt(*block.place, formatted("{} {}", shape.label, name));
    return key;
  }

  KindId kindAt(const FilePlace& place, const std::string& where) {
    KindId& kind = kinds_[place.folder->path + ' ' + where];
    return kind ? kind : kind = knowledge_.kinds.add({place.folder->path});
  }

  void walk(const Block& block, Shape& shape, const Meaning& parent) {
    constexpr unsigned kDeepest = 512;
    if (block.depth > kDeepest)
      return;
    const uint32_t serial = ++shape.blocks;
    shape.files.add(block.place->file.index);
    const Entries entries = expander_.children(block.entry);
    for (const Entry& entry : entries) {
      if (entry.keyUnresolved || entry.node->isError())
        continue;
      Meaning meaning = meaningOf(entry, shape, parent, *block.place);
      if (meaning.is == Is::Call || meaning.term->is(Dialect::Trait::Template))
        continue;
      if (!meaning.known)
        addKey(entry, meaning, shape, block);
      if (block.depth > 0)
        addPrefix(entry.key);
      if (entry.node->kind == SyntaxKind::Word)
        addPrefix(entry.value);
      if (Key* key = meaning.known) {
        ++key->uses;
        key->holders.add(serial);
        key->files.add(block.place->file.index);
      }
      const std::optional<Content> named =
          block.depth == 0 ? namedRuleOf(&entry == entries.begin() ? nullptr : &entry - 1, *block.place)
                           : std::nullopt;
      if (named)
        meaning.shape = of(knowledge_.plain, holdsOf(*named));
      if (entry.isBlock())
        enter({entry, block.place, block.depth + 1}, meaning, shape);
    }
  }

  /// Makes the key for a word that has none here, if it is one that is counted.
  void addKey(const Entry& entry, Meaning& meaning, Shape& shape, const Block& block) {
    const Holds holds = shape.holds;
    const auto addToLexicon = [&](Key* Term::* role) {
      Term& term = knowledge_.addTerm(entry.key);
      meaning.term = &term;
      meaning.known = term.*role = knowledge_.addKey(entry.key);
    };
    const auto roleOf = [](Holds inside) {
      return inside == Holds::Triggers ? &Term::trigger : &Term::effect;
    };
    const bool lacksShape =
        meaning.is == Is::Control && meaning.shape->sort == Sort::Guessed && isScript(meaning.shape->holds);
    if (meaning.is == Is::Iterator)
      addToLexicon(roleOf(meaning.shape->holds));
    else if ((lacksShape && holds != Holds::Value) ||
             (meaning.is == Is::Unknown && shape.sort == Sort::Plain && !entry.node->isBare()))
      addToLexicon(roleOf(holds));
    else if (meaning.is != Is::Unknown || shape.sort == Sort::Guessed)
      return;
    else if (holds == Holds::Modifiers && !entry.node->isBare() && isNumeric(entry.value) &&
             !isNumeric(entry.key))
      addToLexicon(&Term::modifier);
    else if (shape.sort != Sort::Plain)
      meaning.known = addField(shape, fieldName(entry), block);
  }

  /// `mio` of `mio:tank_maker`.
  void addPrefix(llvm::StringRef path) {
    const auto [word, data] = path.split(':');
    if (data.empty() || word.empty() ||
        !llvm::all_of(word, [](char c) { return llvm::isLower(c) || c == '_'; }))
      return;
    Term& term = knowledge_.addTerm(word);
    if (!term.prefix)
      term.prefix = knowledge_.addKey(word);
    ++term.prefix->uses;
  }

  void enter(const Block& block, Meaning& meaning, const Shape& holder) {
    Key* const key = meaning.known;
    if (key && !key->shape && !isScript(holder.holds)) {
      const bool mixed = meaning.term->is(Dialect::Trait::OptionBlock);
      if (const std::optional<Holds> role =
              declaredRole(block.entry, *meaning.term, block.depth - 1, *block.place))
        meaning.shape = key->shape =
            mixed ? knowledge_.addShape(Sort::Definition, *role, key->name) : of(knowledge_.plain, *role);
    }
    if (key && meaning.is == Is::Control && meaning.shape->sort == Sort::Guessed &&
        isScript(meaning.shape->holds) && !key->shape)
      meaning.shape = key->shape = knowledge_.addShape(Sort::Control, holder.holds, key->name);
    if (meaning.shape)
      return walk(block, *meaning.shape, meaning);
    const bool inDefinition = holder.sort == Sort::Definition && meaning.is != Is::Builtin;
    if (key)
      gathered_.try_emplace(key, Gathered{inDefinition ? Sort::Definition : Sort::Arguments})
          .first->second.blocks.push_back(block);
  }

  const Lessons& lessons_;
  Knowledge& knowledge_;
  Expander expander_;
  std::deque<FilePlace> places_;
  /// The folder that first defines each name at the top of a file.
  NameMap<const Folder*> homes_;
  llvm::StringMap<KindId> kinds_;
  llvm::MapVector<Key*, Gathered> gathered_;
};

} // namespace

void learnShapes(const Lessons& lessons, Knowledge& knowledge) { ShapeLearner(lessons, knowledge).learn(); }

} // namespace bsm::games
