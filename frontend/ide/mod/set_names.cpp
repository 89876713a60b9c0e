#include "frontend/ide/mod/set_names.h"

#include "frontend/games/knowledge/pattern.h"
#include "support/parallel.h"

namespace bsm::ide {
namespace {

bool matchesAny(llvm::ArrayRef<std::string> patterns, llvm::StringRef word) {
  return llvm::any_of(patterns, [&](const std::string& pattern) {
    return llvm::is_contained(pattern, '*') ? games::Pattern{pattern}.matches(word)
                                            : word.equals_insensitive(pattern);
  });
}

bool canBeSetName(llvm::StringRef word) {
  return !word.empty() && !games::isNumeric(word) && !parseFlag(word) &&
         word.find_first_of("$:[ ") == llvm::StringRef::npos;
}

} // namespace

llvm::StringRef SetNameReader::sortOf(llvm::StringRef word) {
  const auto [known, isNew] = sorts_.try_emplace(games::Name(word));
  if (isNew && llvm::all_of(word.rtrim(':'), games::isNameLetter))
    for (const auto& [sort, patterns] : dialect_.setNames)
      if (matchesAny(patterns, word))
        return known->second = sort;
  return known->second;
}

void SetNameReader::read(const Words& entry, llvm::function_ref<void(const SetName&)> visit) {
  readPrefixes(entry.key, visit);
  readPrefixes(entry.value, visit);
  const auto name = [&](llvm::StringRef statement, llvm::StringRef word) {
    // What follows `@`, `^` or `?` picks one of several, or gives a default.
    word = word.take_front(word.find_first_of("@^?"));
    if (canBeSetName(word) && !(dialect_.bareVariables && word.contains('.')))
      visit({sortOf(statement), word, matchesAny(dialect_.setters, statement)});
  };
  const bool isInside = !sortOf(entry.parentKey).empty();
  if (isInside && knowledge_.term(games::Name(entry.key)).is(Dialect::Trait::NameKey))
    name(entry.parentKey, entry.value);
  else if (isInside && entry.leads && dialect_.keyNamesVariable)
    name(entry.parentKey, entry.key);
  else if (!sortOf(entry.key).empty())
    name(entry.key, entry.value);
}

void SetNameReader::readPrefixes(llvm::StringRef text, llvm::function_ref<void(const SetName&)> visit) {
  for (size_t colon = text.find(':'); colon != llvm::StringRef::npos; colon = text.find(':', colon + 1)) {
    size_t begin = colon;
    while (begin > 0 && games::isNameLetter(text[begin - 1]))
      --begin;
    const llvm::StringRef word =
        text.substr(colon + 1).take_while([](char c) { return games::isNameLetter(c) || c == '$'; });
    if (const llvm::StringRef sort = sortOf(text.slice(begin, colon + 1));
        !sort.empty() && canBeSetName(word))
      visit({sort, word});
  }
}

void SetNameCache::update(llvm::ArrayRef<FileId> files, const FileStore& store,
                          const games::Knowledge& knowledge) {
  std::vector<FileId> stale;
  for (const FileId file : files)
    if (std::exchange(files_[file].revision, store[file].revision) != store[file].revision)
      stale.push_back(file);
  forEachInParallel(stale.size(), [&](size_t at) {
    const SyntaxTree& tree = store[stale[at]].tree;
    std::vector<Entry> entries;
    SetNameReader reader(knowledge);
    for (const SyntaxNode& parent : tree.nodes)
      for (const SyntaxNode& node : parent.children())
        reader.read(
            {tree.key(node), node.isScalar() ? tree.value(node) : "", tree.key(parent), &node == &parent + 1},
            [&](const SetName& found) { entries.push_back({found.sort.str(), tree.rangeOf(found.word)}); });
    std::ranges::sort(entries, {}, &Entry::range);
    files_.at(stale[at]).entries = std::move(entries);
  });
}

} // namespace bsm::ide
