#include "frontend/games/resolve/expander.h"

#include "frontend/read/word_limits.h"

namespace bsm::games {

SharedText::SharedText(const Project& project, const FileStore& store) {
  for (const ProjectFile& file : project.files)
    if (!file.hidden)
      add(file, store[file.id], *project.profile);
}

bool SharedText::comesFrom(const ProjectFile& file, const Profile& profile) {
  const std::string& folder = profile.dialect.sharedConstants;
  return file.content == Content::Include || (!folder.empty() && isWithin(file.path(), folder));
}

void SharedText::add(const ProjectFile& file, const ParsedFile& parsed, const Profile& profile) {
  if (file.content == Content::Include) {
    if (scripts.empty())
      for (const auto& [spelling, word] : profile.vocabulary.words())
        if (word.keyword == Keyword::Include)
          includeWords.push_back(spelling.str());
    scripts[Name(llvm::StringRef(file.relativePath).substr(file.nameBegin).rsplit('.').first)] = &parsed;
  } else if (comesFrom(file, profile)) {
    for (const uint32_t position : parsed.tree.constants) {
      const SyntaxNode& node = parsed.tree.nodes[position];
      if (parsed.tree.value(node).size() <= kMaxSubstitutedBytes)
        constants.try_emplace(Name(parsed.tree.key(node)), parsed.tree.value(node));
    }
  }
}

Entry Expander::read(const ParsedFile& file, const SyntaxNode& node, const std::vector<Argument>* arguments) {
  // Real files grow about tenfold at most; scripts that each include the next twice would never end.
  constexpr size_t kLeastNodes = 20'000;
  constexpr size_t kGrowth = 100;
  nodesLeft_ += kLeastNodes + kGrowth * node.size;
  Reading& reading = readings_.emplace_back(file, unused_);
  reading.reader.muted = true;
  reading.isPlain = !llvm::StringRef(file.tree.text).slice(node.keyBegin, node.valueEnd).contains('$');
  if (arguments) {
    reading.arguments = *arguments;
    reading.reader.arguments = &reading.arguments;
  }
  return finish(reading.reader.read(node), reading);
}

Entries Expander::children(const Entry& block) {
  Entries entries;
  append(*block.reading, *block.node, entries);
  return entries;
}

void Expander::clear() {
  readings_.clear();
  nodesLeft_ = 0;
}

void Expander::append(Reading& reading, const SyntaxNode& block, Entries& entries) {
  const SyntaxTree& tree = reading.file.tree;
  for (const SyntaxNode& node : block.children()) {
    const llvm::StringRef key = tree.key(node);
    const llvm::StringRef value = node.isScalar() ? tree.value(node) : "";
    // Nearly every entry is just as it is written.
    if (reading.isPlain && node.kind != SyntaxKind::Optional && !node.isError() && !key.starts_with('@') &&
        !value.starts_with('@') && !isIncludeWord(key))
      entries.emplace_back(Item{&node, key, value}, &reading);
    else
      appendExpanded(reading, node, entries);
  }
}

void Expander::appendExpanded(Reading& reading, const SyntaxNode& node, Entries& entries) {
  Items items;
  reading.reader.appendChild(node, items);
  for (const Item& item : items) {
    // A long word takes as much memory as several nodes.
    constexpr size_t kBytesOfANode = 64;
    if (reading.includedAt)
      nodesLeft_ -= std::min(nodesLeft_, (item.key.size() + item.value.size()) / kBytesOfANode);
    if (item.node->kind == SyntaxKind::Optional && item.node->isBare())
      append(reading, *item.node, entries);
    else if (const Entry entry = finish(item, reading); !include(entry, entries))
      entries.push_back(entry);
  }
}

bool Expander::isIncludeWord(llvm::StringRef key) const {
  return llvm::any_of(shared_.includeWords,
                      [&](llvm::StringRef word) { return key.equals_insensitive(word); });
}

Entry Expander::finish(const Item& item, Reading& reading) const {
  Entry entry{item, &reading};
  if (entry.valueUnresolved && entry.value.starts_with("@"))
    if (const auto shared = shared_.constants.find(Name(entry.value)); shared != shared_.constants.end()) {
      entry.value = shared->second;
      entry.valueUnresolved = entry.value.starts_with("@");
    }
  entry.keyUnresolved |= entry.key.contains('$');
  entry.valueUnresolved |= entry.value.contains('$');
  return entry;
}

/// `word = name`, or `word = { script = name  KEY = argument }`.
bool Expander::include(const Entry& entry, Entries& entries) {
  if (!isIncludeWord(entry.key))
    return false;
  Entries given;
  for (const Item& item : entry.reading->reader.children(*entry.node))
    given.push_back(finish(item, *entry.reading));
  const auto named =
      llvm::find_if(given, [](const Entry& key) { return key.key.equals_insensitive("script"); });
  const ParsedFile* script = shared_.scripts.lookup(Name(named == given.end() ? entry.value : named->value));
  if (!script || script->tree.nodes.size() > nodesLeft_)
    return false;
  constexpr size_t kDeepest = 32;
  std::vector<Argument> arguments = argumentsOf(given);
  size_t depth = 0;
  for (const Reading* outer = entry.reading; outer; outer = outer->includer)
    if (++depth > kDeepest || (&outer->file == script && outer->arguments == arguments))
      return false;
  nodesLeft_ -= script->tree.nodes.size();
  Reading& reading = readings_.emplace_back(*script, unused_);
  reading.arguments = std::move(arguments);
  reading.reader.arguments = &reading.arguments;
  reading.reader.muted = true;
  reading.includedAt = entry.node;
  reading.includer = entry.reading;
  append(reading, script->tree.root(), entries);
  return true;
}

std::vector<Argument> Expander::argumentsOf(llvm::ArrayRef<Entry> given) {
  std::vector<Argument> arguments;
  for (const Entry& entry : given) {
    const bool known =
        entry.node->isScalar() && !entry.valueUnresolved && entry.value.size() <= kMaxSubstitutedBytes;
    if (!entry.node->isBare())
      arguments.push_back({entry.key.str(), known ? entry.value.str() : "", !known});
  }
  std::ranges::stable_sort(arguments, {}, &Argument::name);
  arguments.erase(std::ranges::unique(arguments, {}, &Argument::name).begin(), arguments.end());
  return arguments;
}

} // namespace bsm::games
