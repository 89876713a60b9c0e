#include "frontend/games/cost/loose_blocks.h"

#include "frontend/games/resolve/role_vote.h"

namespace bsm::games {
namespace {

using Part = CostWords::Part;

class LooseBlockFinder {
public:
  LooseBlockFinder(const Mod& mod, const ProjectFile& file, NameFilter<64>& lookups)
      : mod_(mod), profile_(*mod.project.profile), expander_(mod.shared),
        callees_([&mod, &lookups](SoughtName name, Content content, FileId from) {
          lookups.add(name.fingerprint);
          return mod.definitions.find(name, content, from);
        }),
        place_{&mod.knowledge, &callees_, file.id, file.content, file.polled} {
    const Folder* folder = mod.knowledge.folderOf(file.path());
    const ParsedFile& parsed = mod.store[file.id];
    const Entry whole = expander_.read(parsed, parsed.tree.root());
    search(whole, expander_.children(whole),
           folder ? *folder->shape : *of(mod.knowledge.guessed, Holds::Data), 0);
  }

  std::vector<LooseBlock> found;

private:
  /// `entries` are those of `holder`, which is plain data.
  void search(const Entry& holder, llvm::ArrayRef<Entry> entries, const Shape& shape, unsigned depth) {
    constexpr unsigned kDeepest = 16;
    for (const Entry& entry : entries) {
      const bool isNamedRule =
          namedRuleOf(&entry == entries.begin() ? nullptr : &entry - 1, place_).has_value();
      if (!entry.isBlock() || isNamedRule || depth > kDeepest || isTimed(entry, depth) || !holdsWork(entry))
        continue;
      const Entries inner = expander_.children(entry);
      const Shape* known = meaningOf(entry, shape, {}, place_).shape;
      const Holds holds = known ? known->holds : depth == 0 ? Holds::Data : voteOf(inner);
      if (isScript(holds) ||
          llvm::any_of(inner, [&](const Entry& next) { return isWork(next.tree(), *next.node); }))
        add(depth == 0 ? entry : holder, entry, isScript(holds) ? holds : voteOf(inner), depth);
      else
        search(entry, inner, known ? *known : *of(mod_.knowledge.guessed, Holds::Data), depth + 1);
    }
  }

  bool isTimed(const Entry& entry, unsigned depth) const {
    if (place_.content != Content::Event)
      return polledBlockOf(entry, depth, place_) != nullptr;
    const CostWords::Parts parts = profile_.costWords.partsOf(entry.key);
    return depth == 1 &&
           llvm::any_of(std::array{Part::Trigger, Part::Effect, Part::Option, Part::Weight, Part::MeanTime},
                        [&](Part part) { return parts.has(part); });
  }

  Holds voteOf(llvm::ArrayRef<Entry> entries) {
    RoleVote vote;
    vote.count(entries, expander_, place_);
    return vote.result(/*ofArguments=*/false);
  }

  /// By the words alone, so that most of a file need not be read.
  bool holdsWork(const Entry& block) const {
    const SyntaxTree& tree = block.tree();
    return llvm::any_of(std::span(block.node, block.node->size).subspan(1), [&](const SyntaxNode& node) {
      const auto isKey = [&](llvm::StringRef word) { return word.equals_insensitive(tree.key(node)); };
      return isWork(tree, node) || llvm::any_of(mod_.shared.includeWords, isKey) ||
             (node.isScalar() && isValue(tree.value(node))) || isValue(tree.key(node));
    });
  }

  /// An iterator, a call or a fire.
  bool isWork(const SyntaxTree& tree, const SyntaxNode& node) const {
    if (node.isBare())
      return false;
    const llvm::StringRef key = tree.key(node);
    if (const Word* word = profile_.vocabulary.find(key))
      return word->keyword == Keyword::Fire;
    return (node.isBlock() && profile_.vocabulary.splitPrefix(key)) ||
           ((node.isBlock() || parseFlag(tree.value(node))) &&
            (place_.find(key, Content::Condition) || place_.find(key, Content::Effect)));
  }

  bool isValue(llvm::StringRef word) const {
    if (word.empty() || !llvm::isAlpha(word[0]))
      return false;
    word = word.split('|').first;
    return static_cast<bool>(place_.find(word.substr(word.find_last_of(".:") + 1), Content::Formula));
  }

  void add(const Entry& definition, const Entry& block, Holds holds, unsigned depth) {
    // An event or a polled definition is costed by its keys.
    if (depth == 0 && place_.content != Content::Other)
      return;
    const Role role = holds == Holds::Triggers ? Role::Condition
                      : holds == Holds::Value  ? Role::Formula
                                               : Role::Effect;
    found.push_back({&block.reading->file, block.node, block.reading->arguments, role,
                     withoutOverride(definition.key, profile_).str(), definition.keyRange(),
                     definition.node->valueEnd});
  }

  const Mod& mod_;
  const Profile& profile_;
  Expander expander_;
  const Callees callees_;
  const Place place_;
};

} // namespace

bool mayHoldLooseBlocks(const Profile& profile, const ProjectFile& file) {
  return file.reported && !file.hidden && profile.files.scripts.holds(file.path()) &&
         llvm::is_contained({Content::Other, Content::Polled, Content::Category, Content::Event},
                            file.content);
}

std::vector<LooseBlock> findLooseBlocks(const Mod& mod, const ProjectFile& file, NameFilter<64>& lookups) {
  return std::move(LooseBlockFinder(mod, file, lookups).found);
}

} // namespace bsm::games
