#include "frontend/games/learn/lessons.h"

#include <llvm/ADT/MapVector.h>

namespace bsm::games {
namespace {

using Words = Evidence::Words;

/// Fewer different words than this prove nothing.
constexpr size_t kLeastWords = 5;

/// All but a few special words, such as `random`.
bool explainsEnough(size_t explained, size_t all) {
  return all >= kLeastWords && explained + (all < 15 ? 0 : 1) >= 0.97 * all;
}

class NameLearner {
public:
  NameLearner(const Lessons& lessons, const Evidence& evidence, Knowledge& knowledge)
      : project_(*lessons.project), evidence_(evidence), knowledge_(knowledge) {
    for (const auto& [file, parsed] : lessons.texts)
      for (const SyntaxNode& text : parsed->tree.root().children())
        texts_.try_emplace(Name(parsed->tree.key(text)), parsed->tree.key(text));
  }

  void learn() && {
    learnKinds();
    for (Key& key : knowledge_.keys) {
      classify(key.values, /*mayName=*/!key.defines || key.name == "*");
      classify(key.names, /*mayName=*/!key.defines);
      if (key.names.are != Values::Are::Names)
        key.names.are = Values::Are::Free;
    }
    if (knowledge_.fromGame)
      learnImpliedTexts();
  }

private:
  /// Keys that only repeat the names of another folder define nothing: history/titles has the keys of
  /// common/landed_titles. The top of a folder of `common` comes first, and then the keys with most names.
  void learnKinds() {
    llvm::MapVector<Key*, std::vector<const Evidence::Defined*>> byKey;
    for (const Evidence::Defined& defined : evidence_.defined)
      byKey[defined.by].push_back(&defined);
    llvm::DenseSet<const Key*> tops;
    for (const auto& folder : knowledge_.folders)
      tops.insert(folder.second.shape->others);
    const auto rankOf = [&](const auto& entry) {
      const llvm::StringRef folder = knowledge_.kinds[entry.first->defines].folder;
      const bool isHistory = folder.contains("history");
      return std::tuple(isHistory, !tops.contains(entry.first), entry.first->name == "*",
                        -std::ssize(entry.second));
    };
    auto ranked = byKey.takeVector();
    std::ranges::stable_sort(ranked, {}, rankOf);
    for (const auto& entry : ranked) {
      const auto& [key, names] = entry;
      NameSet different;
      size_t known = 0;
      for (const Evidence::Defined* defined : names)
        if (different.insert(defined->name).second)
          known += llvm::any_of(kindsOf(defined->name),
                                [&](const Knowledge::Defined& other) { return other.kind != key->defines; });
      const bool surelyDefines = !std::get<0>(rankOf(entry)) && tops.contains(key);
      const bool repeats = different.size() < 0.5 * names.size();
      if (!surelyDefines &&
          (repeats || (different.size() >= kLeastWords && known >= 0.97 * different.size()))) {
        key->defines = {};
        continue;
      }
      for (const Evidence::Defined* defined : names) {
        knowledge_.kinds[key->defines].count += isOf(defined->name, key->defines) ? 0 : 1;
        knowledge_.defined[defined->name].push_back({key->defines, defined->file});
      }
    }
  }

  llvm::ArrayRef<Knowledge::Defined> kindsOf(Name name) const {
    const auto found = knowledge_.defined.find(name);
    return found == knowledge_.defined.end() ? llvm::ArrayRef<Knowledge::Defined>() : found->second;
  }

  bool isOf(Name name, KindId kind) const {
    return llvm::any_of(kindsOf(name),
                        [&](const Knowledge::Defined& defined) { return defined.kind == kind; });
  }

  void classify(Values& values, bool mayName) {
    const auto found = evidence_.words.find(&values);
    if (found == evidence_.words.end())
      return;
    const Words& words = found->second;
    const size_t all = words.different.size();
    values = {words.numbers, words.flags, words.paths, words.uses, static_cast<uint32_t>(all)};
    if (!mayName)
      return;
    std::vector<Name> left(words.different.keys().begin(), words.different.keys().end());
    const size_t texts = llvm::count_if(left, [&](Name name) { return texts_.contains(name); });
    values.kinds = cover(left);
    // Without the game, the rest may well be the game's names.
    const bool named = knowledge_.fromGame ? explainsEnough(all - left.size(), all)
                                           : all >= kLeastWords && !values.kinds.empty();
    constexpr size_t kMostChoices = 24;
    constexpr size_t kUsesOfAChoice = 12;
    if (named) {
      values.are = Values::Are::Names;
      values.alsoTexts = texts >= 0.9 * all;
    } else {
      values.kinds.clear();
      left.assign(words.different.keys().begin(), words.different.keys().end());
      if (arePaths(words)) {
        values.are = Values::Are::Files;
        std::erase_if(left,
                      [&](Name name) { return project_.hasFile(words.different.at(name), /*ofGame=*/true); });
        if (!explainsEnough(all - left.size(), all))
          values.are = Values::Are::Free;
      } else if (all <= kMostChoices &&
                 words.uses + words.numbers + words.flags + words.paths >= kUsesOfAChoice * (all + 1)) {
        values.are = Values::Are::Choices;
      } else if (all >= 2 * kLeastWords && explainsEnough(texts, all)) {
        values.are = Values::Are::Texts;
        std::erase_if(left, [&](Name name) { return texts_.contains(name); });
      } else {
        return;
      }
    }
    for (const Name name : left)
      values.exceptions.push_back(words.different.at(name).str());
    std::ranges::sort(values.exceptions);
  }

  bool arePaths(const Words& words) const {
    const size_t paths =
        llvm::count_if(words.different.values(), [](llvm::StringRef word) { return word.contains('/'); });
    return knowledge_.fromGame && explainsEnough(paths, words.different.size());
  }

  /// The few kinds that hold most of the names, which are then taken out of `left`.
  llvm::SmallVector<KindId, 1> cover(std::vector<Name>& left) const {
    constexpr size_t kMostKinds = 8;
    const size_t all = left.size();
    llvm::SmallVector<KindId, 1> kinds;
    while (!left.empty() && kinds.size() < kMostKinds) {
      std::map<KindId, size_t> counts;
      for (const Name name : left) {
        llvm::SmallDenseSet<KindId, 4> seen;
        for (const Knowledge::Defined& defined : kindsOf(name))
          counts[defined.kind] += seen.insert(defined.kind).second ? 1 : 0;
      }
      const auto best = std::ranges::max_element(counts, {}, [&](const auto& kind) {
        return std::pair(kind.second, -int64_t{knowledge_.kinds[kind.first].count});
      });
      if (best == counts.end() || (kinds.empty() && best->second < 0.3 * all))
        break;
      // Kinds that share their names cannot be told apart.
      kinds.push_back(best->first);
      for (const auto& [kind, count] : counts)
        if (kind != best->first && count >= 0.9 * best->second)
          kinds.push_back(kind);
      std::erase_if(left, [&](Name name) { return isOf(name, best->first); });
    }
    return kinds;
  }

  /// `X` and `X_desc`, or `trait_X`, if nearly every name X of a kind has them.
  void learnImpliedTexts() {
    std::map<std::tuple<KindId, llvm::StringRef, llvm::StringRef>, uint32_t> counts;
    for (const llvm::StringRef key : texts_.values()) {
      const auto count = [&](size_t begin, size_t end) {
        KindId last;
        for (const Knowledge::Defined& defined : kindsOf(Name(key.slice(begin, end))))
          if (std::exchange(last, defined.kind) != defined.kind)
            ++counts[{defined.kind, key.take_front(begin), key.substr(end)}];
      };
      count(0, key.size());
      // No game adds more than two words to a name.
      for (size_t cuts = 0, at = key.rfind('_'); cuts < 2 && at != llvm::StringRef::npos;
           ++cuts, at = key.rfind('_', at))
        count(0, at);
      for (size_t cuts = 0, at = key.find('_'); cuts < 2 && at != llvm::StringRef::npos;
           ++cuts, at = key.find('_', at + 1))
        count(at + 1, key.size());
    }
    for (const auto& [text, count] : counts) {
      const auto& [id, front, back] = text;
      if (Kind& kind = knowledge_.kinds[id]; kind.count >= 2 * kLeastWords && count >= 0.98 * kind.count)
        kind.impliedTexts.emplace_back(front, back);
    }
  }

  const Project& project_;
  const Evidence& evidence_;
  Knowledge& knowledge_;
  NameMap<llvm::StringRef> texts_;
};

} // namespace

void learnNames(const Lessons& lessons, const Evidence& evidence, Knowledge& knowledge) {
  NameLearner(lessons, evidence, knowledge).learn();
}

} // namespace bsm::games
